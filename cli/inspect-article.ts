import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { messageOf } from "../core/base/refusal.ts";
import { checkArticle } from "../core/editorial/guards/check-article.ts";
import { byLine, type Finding } from "../core/editorial/guards/finding.ts";
import { polishFindings } from "../core/editorial/guards/polish.ts";

type ArticleReport = { file: string; findings: Finding[] } | { file: string; error: string };

const MAX_MEGABYTES = 20;

/** Runs the guards on an article file, and with `before` the polish guard too. Links are not judged live or dead. */
export async function inspectArticle(
  file: string,
  { before, categories }: { before?: string; categories?: string[] } = {},
): Promise<ArticleReport> {
  try {
    const text = await readText(file);
    const polish = before === undefined ? [] : polishFindings(await readText(before), text);
    return { file, findings: byLine([...checkArticle(text, { categories }), ...polish]) };
  } catch (error) {
    return { file, error: messageOf(error) };
  }
}

/** A text file's content. Throws an error that names the cause and the cure. */
export async function readText(file: string): Promise<string> {
  const entry = await stat(file);
  if (entry.isDirectory()) throw new Error(`${file} is a folder; name a file in it`);
  if (entry.size > MAX_MEGABYTES * 1e6) throw new Error(`${file} is larger than ${MAX_MEGABYTES} MB; split it`);
  const bytes = await readFile(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${file} is not UTF-8 text; save it as UTF-8`);
  return bytes.toString();
}
