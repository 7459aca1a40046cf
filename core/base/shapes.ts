import { z } from "zod";

// Shapes that the inputs and outputs of many operations share.

export const anId = z.string().min(1).max(200);
export const aName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, "use lower-case letters, digits and hyphens, at most 40");
export const aCount = z.int().min(0).max(10_000);
export const aReason = z.string().trim().min(1).max(2000);

/** The version that a change was made from. A form sends the present one, once it has compared the values themselves. */
export const aVersion = z.int().min(0).meta({ version: true });

export const paging = {
  cursor: z.int().optional().describe("The `next` of the page before"),
  limit: z.int().min(1).max(200).default(50),
};

/** For a list that programs need whole, such as the documents: without a `limit` it is. */
export const slicing = { cursor: paging.cursor, limit: z.int().min(1).optional() };

export function sliceOf<Item>(
  all: Item[],
  { cursor = 0, limit = all.length }: { cursor?: number; limit?: number },
): { items: Item[]; next: number | null } {
  const end = cursor + limit;
  return { items: all.slice(cursor, end), next: end < all.length ? end : null };
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodInt> }> {
  return z.object({ items: z.array(item), next: z.int().nullable() });
}

/** The answer of an operation that only has to say what it did. */
export const said = z.object({ message: z.string() });

/** JSON Schema for what travels as JSON, where a date is an ISO string. */
export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema instanceof z.ZodDate) Object.assign(jsonSchema, { type: "string", format: "date-time" });
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return json;
}

/** A secret that is JSON. The message of JSON.parse is left out, since it quotes its input. */
export const secretJson = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("it is not JSON");
    return z.NEVER;
  }
});
