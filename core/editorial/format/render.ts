import type { Element, ElementContent, Text } from "hast";
import { toHtml } from "hast-util-to-html";
import type { Html, Root, Table } from "mdast";
import { defaultHandlers, type Handler, toHast } from "mdast-util-to-hast";
import type { Citation } from "./citation-syntax.ts";
import { type LinkUse, linksOf } from "./link-targets.ts";
import { nodesOf, parseBody } from "./syntax-tree.ts";

interface RenderOptions {
  /** Lets links and images that name the site in full count as its own. */
  siteUrl?: string;
  /** What a screen reader says before a citation's number. Default: "Source". */
  citationLabel?: string;
  /** Makes the body's nth citation a button that opens the popover `quote-n`, counted from 1. */
  quotes?: boolean;
}

/** A body as HTML that is safe whether or not the guards passed it: raw HTML and refused links come out as text. */
export function renderBody(body: string, options?: RenderOptions): string {
  return renderTree(parseBody(body), options);
}

/** As `renderBody`, for a body that is already parsed. */
export function renderTree(tree: Root, { siteUrl, citationLabel = "Source", quotes }: RenderOptions = {}): string {
  const uses = new Map(linksOf(tree, siteUrl).map((use) => [use.node, use]));
  const insideLinks = new Set(
    [...uses.keys()].flatMap((node) => nodesOf(node, "citation", "link").filter((inner) => inner !== node)),
  );

  const link: Handler = (state, node) => {
    const use = uses.get(node);
    return use && !insideLinks.has(node) ? linkElement(use, state.all(node)) : state.all(node);
  };
  const positions = new Map((quotes ? nodesOf(tree, "citation") : []).map((node, n) => [node, n + 1]));
  const citation: Handler = (_, node: Citation) =>
    insideLinks.has(node)
      ? text(node.value)
      : node.keys.map((key) => citationElement(key, citationLabel, positions.get(node)));
  // A wide table or code block scrolls, so the keyboard must be able to reach it.
  const table: Handler = (state, node: Table) =>
    element("div", { className: ["table"], tabIndex: 0 }, [defaultHandlers.table(state, node)]);
  const code: Handler = (state, node) => ({ ...defaultHandlers.code(state, node), properties: { tabIndex: 0 } });
  const html: Handler = (_, node: Html) => text(node.value);

  const handlers = { link, linkReference: link, image: link, imageReference: link, citation, table, code, html };
  return toHtml(toHast(tree, { handlers }));
}

function linkElement({ node, target }: LinkUse, label: ElementContent[]): ElementContent | ElementContent[] {
  if ("children" in node) return "href" in target ? element("a", { href: target.href }, label) : label;
  const alt = node.alt ?? "";
  return target.kind === "internal" ? element("img", { src: target.href, alt, loading: "lazy" }, []) : text(alt);
}

function citationElement(key: string, label: string, quote?: number): ElementContent {
  const marker = text(`[${key}]`);
  if (!/^\d+$/.test(key)) return marker;
  const [className, ariaLabel] = [["citation"], `${label} ${key}`];
  return quote
    ? element("button", { className, ariaLabel, type: "button", popoverTarget: `quote-${quote}` }, [marker])
    : element("a", { className, href: `#ref-${key}`, ariaLabel }, [marker]);
}

function element(tagName: string, properties: Element["properties"], children: ElementContent[]): Element {
  return { type: "element", tagName, properties, children };
}

function text(value: string): Text {
  return { type: "text", value };
}
