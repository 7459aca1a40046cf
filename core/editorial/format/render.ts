import type { Element, ElementContent } from "hast";
import { toHtml } from "hast-util-to-html";
import type { Code, Html, Nodes, Root, Table } from "mdast";
import { defaultHandlers, type Handler, type Handlers, toHast } from "mdast-util-to-hast";
import { articleWords } from "./article-words.ts";
import { type Assessment, CERTAINTIES } from "./assessment.ts";
import { chartOf } from "./chart.ts";
import type { Citation } from "./citation-syntax.ts";
import { type LinkUse, linksOf } from "./link-targets.ts";
import { element, text } from "./markup.ts";
import { nodesOf, parseBody } from "./syntax-tree.ts";

interface RenderOptions {
  /** Lets links and images that name the site in full count as its own. */
  siteUrl?: string;
  /** Of the fixed wording. Default: English. */
  language?: string;
  /** The line that closes each assessment. */
  signed?: string;
  /** The text that a person let pass although the check failed it. A table with any of it gets no chart. */
  overruled?: Set<Nodes>;
}

/** A body as HTML that is safe whether or not the guards passed it: raw HTML and refused links come out as text. */
export function renderBody(body: string, options?: RenderOptions): string {
  return renderTree(parseBody(body), options);
}

/** As `renderBody`, for a body that is already parsed. */
export function renderTree(tree: Root, options: RenderOptions = {}): string {
  return toHtml(toHast(tree, { handlers: handlersFor(tree, options) }));
}

/** How each kind of node becomes HTML, where Markdown's own way will not do. */
export function handlersFor(tree: Root, { siteUrl, language = "en", signed, overruled }: RenderOptions): Handlers {
  const uses = new Map(linksOf(tree, siteUrl).map((use) => [use.node, use]));
  const insideLinks = new Set(
    [...uses.keys()].flatMap((node) => nodesOf(node, "citation", "link").filter((inner) => inner !== node)),
  );

  const link: Handler = (state, node) => {
    const use = uses.get(node);
    return use && !insideLinks.has(node) ? linkElement(use, state.all(node)) : state.all(node);
  };
  const citation: Handler = (_, node: Citation) =>
    insideLinks.has(node) ? text(node.value) : node.keys.map((key) => citationElement(key, language));
  // A wide table or code block scrolls, so the keyboard must be able to reach it.
  const table: Handler = (state, node: Table) => {
    const chart = nodesOf(node, "text").some((words) => overruled?.has(words)) ? undefined : chartOf(node, language);
    const figures = element("div", { className: ["table"], tabIndex: 0 }, [defaultHandlers.table(state, node)]);
    return chart ? [chart, figures] : figures;
  };
  // The words after a fence are no claim, so they stay off the page.
  const code: Handler = (_, node: Code) =>
    element("pre", { tabIndex: 0 }, [element("code", {}, [text(`${node.value}\n`)])]);
  const html: Handler = (_, node: Html) => text(node.value);
  const assessment: Handler = (state, node: Assessment) => assessmentElement(node, state.all(node), language, signed);

  return { link, linkReference: link, image: link, imageReference: link, citation, table, code, html, assessment };
}

function linkElement({ node, target }: LinkUse, label: ElementContent[]): ElementContent | ElementContent[] {
  if ("children" in node) return "href" in target ? element("a", { href: target.href }, label) : label;
  const alt = node.alt ?? "";
  return target.kind === "internal" ? element("img", { src: target.href, alt, loading: "lazy" }, []) : text(alt);
}

function citationElement(key: string, language: string): ElementContent {
  const marker = text(`[${key}]`);
  if (!/^\d+$/.test(key)) return marker;
  const ariaLabel = `${articleWords(language).source} ${key}`;
  return element("a", { className: ["citation"], href: `#ref-${key}`, ariaLabel }, [marker]);
}

function assessmentElement(
  { certainty }: Assessment,
  blocks: ElementContent[],
  language: string,
  signed?: string,
): Element {
  const words = articleWords(language);
  const [step = "", meaning] = words.certainty[certainty];
  const missing = CERTAINTIES.indexOf(certainty);
  const steps = "●".repeat(CERTAINTIES.length - missing) + "○".repeat(missing);
  return element("div", { className: ["assessment"], role: "note" }, [
    element("p", { className: ["kicker"] }, [text(words.assessment)]),
    ...blocks,
    element("p", { className: ["certainty"] }, [
      element("span", { ariaHidden: "true" }, [text(`${steps} `)]),
      element("strong", {}, [text(step)]),
      text(` ${meaning}`),
    ]),
    ...(signed ? [element("p", { className: ["signature"] }, [text(signed)])] : []),
  ]);
}
