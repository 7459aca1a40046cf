import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import type { Desk } from "../../desk/desk.ts";
import type { Operation } from "../../desk/operation.ts";
import { jsonSchemaOf } from "../../desk/shapes.ts";

/** Operations as a model sees them, in the registry's order, so that the cached prefix stays the same. */
export function toolsOf(desk: Desk, names: string[]): Tool[] {
  return desk
    .parts("operations")
    .filter(({ name, callers }) => callers.includes("agent") && names.includes(name))
    .map(asTool);
}

/** Each turn sends them all again. */
const inputSchemas = new WeakMap<object, Tool.InputSchema>();

export function asTool({ name, summary, input }: Pick<Operation, "name" | "summary" | "input">): Tool {
  const schema = inputSchemas.get(input) ?? { ...jsonSchemaOf(input, "input"), type: "object" };
  inputSchemas.set(input, schema);
  return { name, description: summary, input_schema: schema };
}
