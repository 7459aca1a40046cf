import type { z } from "zod";
import { audit } from "../../d1/schema/desk.ts";
import { actorName } from "./actor.ts";
import type { Context, Unconditional } from "./context.ts";

/** An entry in the audit log. `subject` is an id, never somebody's text. */
export function audited(
  ctx: Context,
  action: string,
  subject: string | null,
  result = "OK",
  choices?: string,
): Unconditional {
  return ctx.store.insert(audit, { at: ctx.now(), actor: actorName(ctx.actor), action, subject, result, choices });
}

function isChoice(schema: z.core.$ZodType): boolean {
  const { def } = schema._zod;
  return "innerType" in def
    ? isChoice(def.innerType as z.core.$ZodType)
    : def.type === "enum" || def.type === "boolean";
}

/** The part of an input that cannot be anybody's text: what was picked from a list, or ticked. */
export function choicesIn(schema: z.ZodObject, input: Record<string, unknown>): string | undefined {
  const chosen = Object.entries<z.ZodType>(schema.shape).filter(([name, field]) => input[name] && isChoice(field));
  return (
    chosen.map(([name]) => (input[name] === true ? name : `${name}: ${String(input[name])}`)).join(", ") || undefined
  );
}
