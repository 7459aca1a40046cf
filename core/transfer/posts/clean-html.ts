import type { Element, Nodes, Parents, Root } from "hast";
import { fromHtml } from "hast-util-from-html";
import { type Schema, sanitize } from "hast-util-sanitize";

const TEXT = "a abbr b bdi br cite code del dfn em i img ins kbd mark q s samp small strong sub sup u var";
const BLOCKS = "blockquote dd details div dl dt figcaption figure h2 h3 h4 h5 h6 hr li ol p pre section summary ul";
const TABLES = "caption table tbody td tfoot th thead tr";

/** Elements that go with all that is in them. Any other that is not allowed leaves its content. */
export const DROPPED = "script style iframe object embed video audio form svg math canvas textarea select".split(" ");

const SCHEMA: Schema = {
  tagNames: `${TEXT} ${BLOCKS} ${TABLES}`.split(" "),
  strip: [...DROPPED, "noscript", "template", "title", "button"],
  attributes: {
    "*": ["id", "lang", "dir"],
    a: ["href", "title"],
    abbr: ["title"],
    img: ["src", "alt", "title"],
    ol: ["start", "reversed"],
    td: ["colSpan", "rowSpan"],
    th: ["colSpan", "rowSpan", "scope"],
  },
  protocols: { href: ["http", "https", "mailto"], src: ["http", "https", "data"] },
  // Other sites link to a post's headings by their ids.
  clobber: [],
  required: { img: { alt: "" } },
};

export const parseHtml = (html: string): Root => fromHtml(html, { fragment: true });

/** Every element in reading order. */
export function elementsOf(node: Nodes, found: Element[] = []): Element[] {
  if (node.type === "element") found.push(node);
  if ("children" in node) for (const child of node.children) elementsOf(child, found);
  return found;
}

export function textIn(node: Nodes): string {
  if (node.type === "text") return node.value;
  const text = "children" in node ? node.children.map(textIn).join("") : "";
  return node.type === "element" && (node.tagName === "br" || !TEXT.split(" ").includes(node.tagName))
    ? `${text} `
    : text;
}

/** Puts the content of these elements in their place. */
export function unwrap(parent: Parents, unwanted: Set<Nodes>): void {
  for (const child of parent.children) if ("children" in child) unwrap(child, unwanted);
  parent.children = parent.children.flatMap((child) =>
    child.type === "element" && unwanted.has(child) ? child.children : child,
  ) as typeof parent.children;
}

/** A post's body with nothing in it that runs, styles or embeds. Its headings stand below the page's own. */
export function cleaned(tree: Root): Root {
  for (const element of elementsOf(tree)) if (element.tagName === "h1") element.tagName = "h2";
  return sanitize(tree, SCHEMA) as Root;
}
