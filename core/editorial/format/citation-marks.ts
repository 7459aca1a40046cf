import type { Element, ElementContent } from "hast";
import type { Nodes, Root } from "mdast";
import { articleWords } from "./article-words.ts";
import type { Citation } from "./citation-syntax.ts";
import { element, text } from "./markup.ts";
import { type Cited, listedSources, termsOf } from "./references.ts";
import { nodesOf } from "./syntax-tree.ts";

/** Citations that stand side by side, and so become one mark. */
interface Group {
  nodes: Citation[];
  cites: number[];
  /** Its place in the article's evidence. */
  statement?: number;
}

const isGap = (node?: Nodes) => node?.type === "text" && /^[\s,;]*$/.test(node.value);

function groupsIn(parent: Nodes, statementOf: (node: Citation) => number | undefined, gaps: Set<Nodes>): Group[] {
  if (!("children" in parent)) return [];
  const groups: Group[] = [];
  for (const [index, node] of parent.children.entries()) {
    if (node.type !== "citation") {
      groups.push(...groupsIn(node, statementOf, gaps));
      continue;
    }
    const [before, last] = [parent.children[index - 1], groups.at(-1)];
    const statement = statementOf(node);
    const follows = last?.nodes.at(-1) === (isGap(before) ? parent.children[index - 2] : before);
    const joins = last && follows && statement !== undefined && last.statement === statement;
    if (joins && before && isGap(before)) gaps.add(before);
    const group = joins ? last : { nodes: [], cites: [], statement };
    group.nodes.push(node);
    group.cites = [...new Set([...group.cites, ...node.keys.map(Number)])].sort((a, b) => a - b);
    if (!joins) groups.push(group);
  }
  return groups;
}

/**
 * What stands on the page for each citation, and for the commas between two of them. Of the sentences in a row that
 * cite the same, only the last shows the numbers. Each of the others has a dot, which opens its own quotes.
 * A table has no dots, since after a figure one would read as a degree.
 */
export function citationMarks(
  tree: Root,
  meta: { language: string; sources: Cited[]; evidence?: { markers: number[] }[] },
): Map<Nodes, ElementContent[]> {
  const words = articleWords(meta.language);
  const listed = listedSources(meta);
  const citations = nodesOf(tree, "citation");
  const statements = new Map(
    meta.evidence?.flatMap(({ markers }, statement) => markers.map((marker) => [citations[marker], statement])),
  );
  const linked = new Set(nodesOf(tree, "link", "linkReference").flatMap((link) => nodesOf(link, "citation")));

  function markOf({ nodes, cites, statement }: Group, next?: Group): ElementContent {
    const numbers = cites.flatMap((n) => listed.get(n)?.n ?? []);
    if (nodes.some((node) => linked.has(node))) return text(numbers.map((n) => `[${n}]`).join(""));
    const ariaLabel = numbers.length > 0 ? `${words.source} ${numbers.join(", ")}` : words.glossary;
    if (statement === undefined) {
      const isTerm = termsOf(meta).some(({ n }) => n === cites[0]);
      const href = isTerm ? "#terms" : `#ref-${numbers[0] ?? cites[0]}`;
      return element("a", { className: ["citation"], href, ariaLabel }, [text(numbers.join(",") || "*")]);
    }
    const kind = numbers.length === 0 ? ["explained"] : next?.cites.join() === cites.join() ? ["again"] : [];
    const button = {
      className: ["citation", ...kind],
      ariaLabel,
      type: "button",
      popoverTarget: `quote-${statement + 1}`,
    };
    return element("button", button, kind.length > 0 ? [] : [text(numbers.join(","))]);
  }

  const gaps = new Set<Nodes>();
  const marks = new Map<Nodes, ElementContent[]>(citations.map((node) => [node, []]));
  for (const block of tree.children) {
    const groups = groupsIn(block, (node) => statements.get(node), gaps);
    for (const [index, group] of groups.entries())
      for (const last of group.nodes.slice(-1))
        marks.set(last, [markOf(group, block.type === "table" ? undefined : groups[index + 1])]);
  }
  for (const gap of gaps) marks.set(gap, []);
  return marks;
}

/** Keeps a mark on the line of the word before it. */
export const closeToWord = (mark: ElementContent[]): Element => element("span", { className: ["cited"] }, mark);

const isMark = (node: ElementContent) => node.type === "element" && node.properties.className?.[0] === "cited";

/** Sets each mark as print does: close to its word and after the punctuation. */
export function setMarksClose(parent: Element): void {
  const set: ElementContent[] = [];
  for (const [index, node] of parent.children.entries()) {
    if (node.type === "element") setMarksClose(node);
    if (!isMark(node)) {
      set.push(node);
      continue;
    }
    const [before, after] = [set.at(-1), parent.children[index + 1]];
    const previous = before?.type === "text" ? before : text("");
    const following = after?.type === "text" ? after : text("");
    const punctuation = /^[.,;:!?]+(?=\s|$)/.exec(following.value)?.[0] ?? "";
    previous.value = previous.value.trimEnd();
    following.value = following.value.slice(punctuation.length);
    // Close to a figure or a unit, a raised number would read as a power.
    set.push(text(punctuation || "\u202f"), node);
  }
  parent.children = set;
}
