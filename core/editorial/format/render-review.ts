import type { Element, ElementContent } from "hast";
import { toHtml } from "hast-util-to-html";
import type { Nodes, Root, Text } from "mdast";
import { type Handler, toHast } from "mdast-util-to-hast";
import { articleWords } from "./article-words.ts";
import { citationMarks, closeToWord, setMarksClose } from "./citation-marks.ts";
import type { Citation } from "./citation-syntax.ts";
import { element, text } from "./markup.ts";
import { LETTERS, type Stretch, spellingOf, stretchesOf } from "./overruled.ts";
import type { Cited } from "./references.ts";
import { handlersFor } from "./render.ts";
import { nodesOf, parseBody, spanOf } from "./syntax-tree.ts";

interface Reviewed {
  body: string;
  language: string;
  siteUrl: string;
  signed?: string;
  sources: Cited[];
  claims: { claim: string; standing?: string; at: { block?: number; markers: number[] } }[];
}

/** The ids of the popover with the evidence of the claim at this index, and of the button that opens it. */
export const evidenceIds = (prefix: string, index: number): { popover: string; button: string } => ({
  popover: `${prefix}-evidence-${index}`,
  button: `${prefix}-mark-${index}`,
});

/** The text of each claim, outside links. A block's sentences are counted off from its end, since the first may begin with a list's number. */
function stretchesIn(tree: Root, claims: Reviewed["claims"]): (Stretch & { index: number })[] {
  const linked = new Set(nodesOf(tree, "link", "linkReference").flatMap((link) => nodesOf(link, "text")));
  const byBlock = Map.groupBy(claims.entries(), ([, { at }]) => at.block);
  return nodesOf(tree, "paragraph", "heading", "tableRow").flatMap((block) => {
    const { from } = spellingOf(block);
    return (byBlock.get(spanOf(block).start) ?? [])
      .toReversed()
      .map(([index, { claim }]) => {
        const letters = from.splice(Math.max(0, from.length - (claim.match(LETTERS)?.join("").length ?? 0)));
        return stretchesOf(letters).flatMap((stretch) => (linked.has(stretch.node) ? [] : { ...stretch, index }));
      })
      .toReversed()
      .flat();
  });
}

/** The index of the claim to which a label or a button belongs. */
type Owners = Map<ElementContent, number>;

const INLINE = ["label", "button", "span", "em", "strong"];

function ownersIn(node: ElementContent, owners: Owners): number[] {
  const own = owners.get(node);
  if (own !== undefined) return [own];
  return node.type === "element" ? [...new Set(node.children.flatMap((child) => ownersIn(child, owners)))] : [];
}

/** Puts one element around all the pieces of a sentence, so that it lights up whole. */
function wrapSentences(parent: Element, owners: Owners, classesOf: (index: number) => string[]): void {
  const set: ElementContent[] = [];
  let open: { index: number; span: Element; at: number } | undefined;
  for (const node of parent.children) {
    const [index, another] = ownersIn(node, owners);
    if (node.type !== "element" || index === undefined) set.push(node);
    else if (another !== undefined || !INLINE.includes(node.tagName)) {
      wrapSentences(node, owners, classesOf);
      set.push(node);
      open = undefined;
    } else if (open?.index === index) open.span.children.push(...set.splice(open.at), node);
    else {
      const span = element("span", { className: classesOf(index) }, [node]);
      open = { index, span, at: set.push(span) };
    }
  }
  parent.children = set;
}

/**
 * A body as its page will show it, in which each sentence opens its evidence. A sentence is the label of a button, because a
 * button cannot run over several lines. `reached` has the indexes of the claims that have a button.
 */
export function renderReview(article: Reviewed, prefix: string): { html: string; reached: Set<number> } {
  const { claims, language } = article;
  const tree = parseBody(article.body);
  const marks = citationMarks(tree, { ...article, evidence: claims.map(({ at }) => at) });
  const citations = nodesOf(tree, "citation");
  const citing = new Map(claims.flatMap(({ at }, index) => at.markers.map((marker) => [citations[marker], index])));
  const stretches = stretchesIn(tree, claims);

  const ends = new Map<number, Stretch | Citation>(stretches.map((stretch) => [stretch.index, stretch]));
  const isButton = (mark?: ElementContent): mark is Element => mark?.type === "element" && mark.tagName === "button";
  for (const [node, index] of citing) if (node && isButton(marks.get(node)?.[0])) ends.set(index, node);

  const owners: Owners = new Map();

  function flagOf(index: number): ElementContent[] {
    const standing = claims[index]?.standing;
    const words = standing === "overruled" ? articleWords(language).unconfirmed : standing;
    return words ? [text(" "), element("small", { className: ["flag", standing ?? ""] }, [text(words)])] : [];
  }

  function sentences(node: Text, own: typeof stretches = []): ElementContent[] {
    let position = 0;
    const parts = own.flatMap((stretch) => {
      const { index, start, end } = stretch;
      const { popover, button } = evidenceIds(prefix, index);
      const between = text(node.value.slice(position, start));
      const label = element("label", { htmlFor: [button] }, [text(node.value.slice(Math.max(position, start), end))]);
      position = end;
      owners.set(label, index);
      if (ends.get(index) !== stretch) return [between, label];
      const properties = { className: ["uncited"], id: button, type: "button", popoverTarget: popover };
      const opener = element("button", { ...properties, ariaLabel: "Evidence" }, []);
      owners.set(opener, index);
      return [between, label, opener, ...flagOf(index)];
    });
    return [...parts, text(node.value.slice(position))];
  }

  const byNode = Map.groupBy(stretches, ({ node }) => node);
  const own = {
    text: (_, node: Text) => marks.get(node) ?? sentences(node, byNode.get(node)),
    citation(_, node: Citation) {
      const [[mark], index] = [marks.get(node) ?? [], citing.get(node)];
      if (!mark) return [];
      // Nothing has checked it, so there is nothing to open.
      if (!isButton(mark) || index === undefined)
        return mark.type === "element"
          ? closeToWord([element("span", { className: ["citation"] }, mark.children)])
          : mark;
      const { popover, button } = evidenceIds(prefix, index);
      const isLast = ends.get(index) === node;
      const properties = { ...mark.properties, popoverTarget: popover, id: isLast ? button : undefined };
      const opener = { ...mark, properties };
      owners.set(opener, index);
      return closeToWord([opener, ...(isLast ? flagOf(index) : [])]);
    },
  } satisfies Record<string, Handler>;
  const overruled = new Set<Nodes>(stretches.flatMap(({ node, index }) => (claims[index]?.standing ? node : [])));
  const page = toHast(tree, { handlers: { ...handlersFor(tree, { ...article, overruled }), ...own } });
  for (const block of page.type === "root" ? page.children : []) {
    if (block.type !== "element") continue;
    setMarksClose(block);
    wrapSentences(block, owners, (index) => ["sentence", claims[index]?.standing ?? "passed"]);
  }
  return { html: toHtml(page), reached: new Set(ends.keys()) };
}
