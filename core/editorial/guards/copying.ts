import type { Context } from "../../base/context.ts";
import { pagesOf } from "../../corpus/sources.ts";
import { parseBody, wordingOf } from "../format/syntax-tree.ts";
import { isEntryId } from "../glossary/ids.ts";
import { wordsOf } from "./duplicates.ts";
import { type Finding, findingsOf } from "./finding.ts";

/** So many words in a row are copied. A text is a copy above this share of them, unless they are fewer than a short quotation has. */
export const COPYING = { run: 6, share: 0.8, words: 50 };

/** The finding on a body that is almost wholly in its sources' words, in quotation marks or not. */
export function copyFindings(body: string, sourceTexts: string[]): Finding[] {
  const words = wordsOf(wordingOf(parseBody(body)));
  const runAt = (all: string[], at: number) => all.slice(at, at + COPYING.run).join(" ");
  const runs = words.slice(COPYING.run - 1).map((_, at) => runAt(words, at));
  const [ours, known, found] = [new Set(runs), new Set(words), new Set<string>()];
  for (const text of sourceTexts) {
    const theirs = wordsOf(text.replace(/\u00ad\s*|(?<=\p{L})-\n(?=\p{Ll})/gu, ""));
    let inRow = 0;
    for (const [at, word] of theirs.entries()) {
      inRow = known.has(word) ? inRow + 1 : 0;
      const run = inRow >= COPYING.run ? runAt(theirs, at + 1 - COPYING.run) : "";
      if (ours.has(run)) found.add(run);
    }
  }
  const isCopied = new Uint8Array(words.length);
  for (const [at, run] of runs.entries()) if (found.has(run)) isCopied.fill(1, at, at + COPYING.run);
  const copied = isCopied.reduce((sum, one) => sum + one, 0);
  if (copied < COPYING.words || copied <= COPYING.share * words.length) return [];
  const message = `${copied} of its ${words.length} words are copied from its sources: report the facts in your own words`;
  return [findingsOf("copying")("COPIED", 1, message)];
}

/** The same, against stored sources. The glossary is the publication's own. */
export async function storedCopyFindings(ctx: Context, body: string, sources: { id: string }[]): Promise<Finding[]> {
  const texts = await Promise.all(sources.filter(({ id }) => !isEntryId(id)).map(({ id }) => pagesOf(ctx, id)));
  return copyFindings(
    body,
    texts.map((pages) => pages.join("\n")),
  );
}
