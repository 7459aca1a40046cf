import type { Root, Text } from "mdast";
import type { FrontMatter } from "./front-matter.ts";
import type { Stretch } from "./overruled.ts";
import { termsOf } from "./references.ts";
import { nodesOf } from "./syntax-tree.ts";

/** A word in the body that opens the glossary's entry with the number `n`. */
export type TermUse = Stretch & { n: number };

const literal = (form: string) => form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");

/** The first use of each term that the article explains, outside headings, links and the stretches that are `taken`. */
export function firstUses(tree: Root, meta: FrontMatter, taken: Stretch[]): TermUse[] {
  const terms = termsOf(meta);
  if (terms.length === 0) return [];
  const closed = new Set(nodesOf(tree, "heading", "link", "linkReference").flatMap((node) => nodesOf(node, "text")));
  const texts = nodesOf(tree, "text").filter((node) => !closed.has(node));
  const uses: TermUse[] = [];
  const isFree = (node: Text, start: number, end: number) =>
    ![...taken, ...uses].some((other) => other.node === node && other.start < end && start < other.end);

  // The longer term goes first, so that "placebo" does not take the start of "placebo effect".
  for (const { n, title, term } of terms.toSorted((a, b) => b.title.length - a.title.length)) {
    const forms = [title, ...(term?.forms ?? [])].toSorted((a, b) => b.length - a.length).map(literal);
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${forms.join("|")})(?![\\p{L}\\p{N}])`, "giu");
    const found = texts
      .values()
      .flatMap((node) =>
        node.value.matchAll(pattern).map(({ 0: word, index }) => ({ node, n, start: index, end: index + word.length })),
      );
    const first = found.find(({ node, start, end }) => isFree(node, start, end));
    if (first) uses.push(first);
  }
  return uses;
}
