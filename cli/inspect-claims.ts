import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../core/base/refusal.ts";
import { bearOut } from "../core/editorial/claims/arithmetic.ts";
import { type Stated, statedValues } from "../core/editorial/claims/numbers.ts";
import type { Working } from "../d1/schema/fact-check.ts";
import { readText } from "./inspect-article.ts";
import { inspectSource } from "./inspect-source.ts";

type ClaimReport =
  | { line: number; claim: string; missing_numbers: string[]; working: Working[] }
  | { line: number; error: string }
  | { file: string; error: string };

const language = z
  .string()
  .trim()
  .regex(/^[a-z]{2,3}([-_][a-z\d]{2,8})*$/i, "must be a language tag such as en or de-CH");
const claimLine = z.object({
  claim: z.string(),
  language,
  source_file: z.string().min(1),
  source_language: language.nullish(),
});

/** For each JSON line of a file, the figures of its claim that code alone cannot bear out from its source. */
export async function* inspectClaims(file: string): AsyncGenerator<ClaimReport> {
  let text: string;
  try {
    text = await readText(file);
  } catch (error) {
    return yield { file, error: messageOf(error) };
  }
  if (!text.trim()) return yield { file, error: `${file} is empty. Write one JSON object on each line.` };
  const sources = new Map<string, Promise<Stated>>();
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    if (!written.trim()) continue;
    try {
      const { claim, language, source_file, source_language } = parseLine(written.trim());
      const path = existsSync(source_file) ? source_file : resolve(dirname(file), source_file);
      const key = `${source_language ?? language} ${path}`;
      const stated = sources.get(key) ?? valuesIn(path, source_language ?? language);
      sources.set(key, stated);
      const { missing, working } = bearOut({ text: claim, language }, { stated: await stated });
      yield { line: index + 1, claim, missing_numbers: missing.map(({ figure }) => figure), working };
    } catch (error) {
      const cure = error instanceof SyntaxError ? ". Write one JSON object on each line." : "";
      yield { line: index + 1, error: messageOf(error) + cure };
    }
  }
}

function parseLine(written: string): z.infer<typeof claimLine> {
  const { data, error } = claimLine.safeParse(JSON.parse(written));
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `${path.join(".") || "line"}: ${message}`).join("; "));
  return data;
}

async function valuesIn(path: string, language: string): Promise<Stated> {
  const source = await inspectSource(path);
  if ("error" in source) throw new Error(source.error);
  const texts = source.records.flatMap(({ title, year, text }) => [title, `${year ?? ""}`, text]);
  return statedValues(texts.map((text) => ({ text, language })));
}
