import type { Nodes, Text } from "mdast";
import { applyEdits, parseBody, spanOf, wordingOf } from "../format/syntax-tree.ts";
import { termsIn } from "./subjects.ts";

/** A link on fewer words than two needs one as long as a German compound. */
const LONG_WORD = 10;
/** How many other words may stand between two of the link's own, as in "pain in the knee". */
const MAX_GAP = 2;
const TRIED = 5;
const WORD = /[\p{L}\p{M}\p{N}]+(?:[-'’][\p{L}\p{M}\p{N}]+)*/gu;

interface Anchor {
  start: number;
  end: number;
  weight: number;
}

/** The running text of a body: not its headings, tables, links or assessments. */
function proseIn(node: Nodes): Text[] {
  if (node.type === "text") return [node];
  const isProse = ["root", "paragraph", "list", "listItem", "emphasis", "strong"].includes(node.type);
  return isProse && "children" in node ? node.children.flatMap(proseIn) : [];
}

function anchorsIn(body: string, node: Text, weights: Map<string, number>): Anchor[] {
  const span = spanOf(node);
  const runs: { start: number; end: number; terms: Set<string> }[] = [];
  for (const { 0: word, index } of body.slice(span.start, span.end).matchAll(WORD)) {
    const terms = termsIn(word).filter((term) => weights.has(term));
    const start = span.start + index;
    if (terms.length === 0) continue;
    const last = runs.at(-1);
    const gap = last && /^ (?:\p{L}+ )*$/u.exec(body.slice(last.end, start))?.[0];
    if (last && gap && gap.split(" ").length - 2 <= MAX_GAP) {
      last.end = start + word.length;
      for (const term of terms) last.terms.add(term);
    } else runs.push({ start, end: start + word.length, terms: new Set(terms) });
  }
  return runs
    .filter(({ start, end, terms }) => terms.size >= 2 || end - start >= LONG_WORD)
    .map(({ start, end, terms }) => ({
      start,
      end,
      weight: terms.values().reduce((sum, term) => sum + (weights.get(term) ?? 0), 0),
    }))
    .filter(({ weight }) => weight >= 2);
}

/**
 * Puts a link on the words of a body that best name another article. No word changes, so no claim does.
 * Undefined if it has no such words.
 */
export function withLinkTo(
  body: string,
  target: { title: string; keyword: string; path: string },
): { body: string; words: string } | undefined {
  const weights = new Map([
    ...termsIn(target.title).map((term) => [term, 1] as const),
    ...termsIn(target.keyword).map((term) => [term, 2] as const),
  ]);
  const tree = parseBody(body);
  return (
    proseIn(tree)
      .flatMap((node) => anchorsIn(body, node, weights))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, TRIED)
      .map((anchor) => {
        const words = body.slice(anchor.start, anchor.end);
        return { words, body: applyEdits(body, [{ ...anchor, text: `[${words}](${target.path})` }]) };
      })
      // Beside a sign such as ! or *, a bracket changes how Markdown is read.
      .find((linked) => wordingOf(parseBody(linked.body)) === wordingOf(tree))
  );
}
