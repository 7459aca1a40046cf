import { isDeepStrictEqual } from "node:util";
import { z } from "zod";

type Loosens = (before: unknown, after: unknown) => boolean;

const rules = new WeakMap<z.core.$ZodType, Loosens>();

function marking(loosens: Loosens): <Schema extends z.ZodType>(schema: Schema) => Schema {
  return (schema) => {
    const marked = schema.clone();
    rules.set(marked, loosens);
    return marked;
  };
}

/** A number that is looser when higher. */
export const cap = marking((before, after) => Number(after) > Number(before));
/** A flag that is looser when off. */
export const gate = marking((before, after) => before === true && after !== true);
/** A list that is looser when it gains an item. */
export const allowance = marking((before, after) =>
  (after as unknown[]).some((item) => !(before as unknown[]).includes(item)),
);
/** A value that guards nothing. */
export const free = marking(() => false);

/** The fields in which `after` is looser than `before`. Any change to a field without a mark counts. */
export function loosened(schema: z.core.$ZodType, before: unknown, after: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  const rule = rules.get(schema);
  if (rule) return rule(before, after) ? [path.join(".")] : [];
  if (schema instanceof z.ZodPrefault) return loosened(schema.unwrap(), before, after, path);
  if (!(schema instanceof z.ZodObject)) return [path.join(".")];
  const field = (value: unknown, key: string) => (value as Record<string, unknown> | undefined)?.[key];
  return Object.entries<z.ZodType>(schema.shape).flatMap(([key, inner]) =>
    loosened(inner, field(before, key), field(after, key), [...path, key]),
  );
}
