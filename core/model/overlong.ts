import type { z } from "zod";

export interface Overlong {
  path: PropertyKey[];
  text: string;
  limit: number;
}

/** The texts of an answer that pass their limits, if nothing else is wrong with it. */
export function overlongTexts(answer: unknown, schema: z.ZodType): Overlong[] {
  const issues = schema.safeParse(answer, { reportInput: true }).error?.issues ?? [];
  const overlong = issues.flatMap((issue) =>
    issue.code === "too_big" && typeof issue.input === "string"
      ? [{ path: issue.path, text: issue.input, limit: Number(issue.maximum) }]
      : [],
  );
  return overlong.length === issues.length ? overlong : [];
}

function replacedAt(value: unknown, [key, ...rest]: PropertyKey[], text: string): unknown {
  if (key === undefined) return text;
  if (Array.isArray(value)) return value.with(Number(key), replacedAt(value[Number(key)], rest, text));
  const fields = value as Record<PropertyKey, unknown>;
  return { ...fields, [key]: replacedAt(fields[key], rest, text) };
}

/** The answer with these texts in place of the overlong ones. If their numbers differ, none can be placed. */
export function withTexts(answer: unknown, overlong: Overlong[], texts: string[]): unknown {
  if (texts.length !== overlong.length) return answer;
  return overlong.reduce((value, { path }, n) => replacedAt(value, path, texts[n] ?? ""), answer);
}
