import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import type { Context } from "../../base/context.ts";
import type { Operation } from "../../base/operation.ts";
import { jsonSchemaOf } from "../../base/shapes.ts";
import { agentTools } from "../../base/tools.ts";

/** Operations as a model sees them, in the registry's order, so that the cached prefix stays the same. */
export function toolsOf(ctx: Context, names: string[]): Tool[] {
  return agentTools(ctx.ports.areas)
    .filter(({ name }) => names.includes(name))
    .map(asTool);
}

/** Each turn sends them all again. */
const inputSchemas = new WeakMap<object, Tool.InputSchema>();

export function asTool({ name, summary, input }: Pick<Operation, "name" | "summary" | "input">): Tool {
  const schema = inputSchemas.get(input) ?? { ...jsonSchemaOf(input, "input"), type: "object" };
  inputSchemas.set(input, schema);
  return { name, description: summary, input_schema: schema };
}
