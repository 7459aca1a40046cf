import { type Finding, findingsOf } from "../guards/finding.ts";
import type { Article } from "./article-file.ts";
import { limitFinding } from "./body-limits.ts";
import type { Citation } from "./citation-syntax.ts";
import { applyEdits, lineOf, nodesOf, parseBody, spanOf } from "./syntax-tree.ts";

const finding = findingsOf("contract");

/** Turns a draft's `[@source-id]` into `[1]`, `[2]` in order of first use. Source n is `ids[n - 1]`. */
export function numberCitations(draft: string): { body: string; ids: string[] } {
  const numbers = new Map<string, number>();
  const body = rewriteCitations(draft, ({ keys }) => {
    if (!keys.every((key) => /^@\S+$/.test(key))) return;
    const ids = [...new Set(keys.map((key) => key.slice(1)))];
    for (const id of ids) numbers.set(id, numbers.get(id) ?? numbers.size + 1);
    return ids.map((id) => `[${numbers.get(id)}]`).join("");
  });
  return { body, ids: [...numbers.keys()] };
}

/** The body as a draft again, citing `[@source-id]`. */
export function citeByIds({ meta, body }: Article): string {
  const markers = new Map(meta.sources.map(({ n, id }) => [String(n), `[@${id}]`]));
  return rewriteCitations(body, ({ keys }) => keys.map((key) => markers.get(key) ?? `[${key}]`).join(""));
}

/**
 * Numbers typed into a draft, which after numbering could not be told from citations.
 * A draft too large to read is a finding too. Lines count from the start of the draft.
 */
export function strayNumbers(draft: string): Finding[] {
  const overLimit = limitFinding(draft);
  if (overLimit) return [overLimit];
  return nodesOf(parseBody(draft), "citation")
    .filter(({ keys }) => !keys[0]?.startsWith("@"))
    .map((node) => {
      const message = `${node.value} is no citation: cite as [@source-id], or write \\${node.value} if it is plain text`;
      return finding("STRAY_CITATION_NUMBER", lineOf(node), message);
    });
}

/** Puts other text in place of each citation for which `rewrite` gives any. */
export function rewriteCitations(body: string, rewrite: (citation: Citation) => string | undefined): string {
  const edits = nodesOf(parseBody(body), "citation").map((node) => ({
    ...spanOf(node),
    text: rewrite(node) ?? node.value,
  }));
  return applyEdits(body, edits);
}
