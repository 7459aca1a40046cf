import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { Reply } from "../stand-ins/anthropic/answerer.ts";
import { answering, finishing, offers, saying } from "./conversation.ts";

const NO_RULES = "The rehearsal has no rules for this playbook. Try it with: nightdesk dev --model relay";

interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
}

/** The value that says least: null where that is allowed, an empty list, no, zero. */
function leastOf(schema: Schema, root: Schema): unknown {
  const { type, anyOf, $ref, properties = {}, required = [], items = {}, minItems = 0 } = schema;
  if ($ref) return leastOf(root.$defs?.[$ref.replace("#/$defs/", "")] ?? {}, root);
  if (anyOf) return leastOf(anyOf.find((one) => one.type === "null") ?? anyOf[0] ?? {}, root);
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (type === "object") return Object.fromEntries(required.map((key) => [key, leastOf(properties[key] ?? {}, root)]));
  if (type === "array") return Array.from({ length: minItems }, () => leastOf(items, root));
  if (type === "boolean") return false;
  if (type === "number" || type === "integer") return 0;
  return type === "string" ? NO_RULES : null;
}

/** Answers for a playbook that no role plays, in the form that its request asks for, and does nothing. */
export function withoutRules(request: MessageCreateParams): Reply {
  const schema: Schema | undefined = request.output_config?.format?.schema;
  if (schema) return answering(leastOf(schema, schema) as object);
  return offers(request, "finish") ? finishing("nothing_to_do", NO_RULES) : saying(NO_RULES);
}
