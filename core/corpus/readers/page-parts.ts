import { escapeUTF8 } from "entities/escape";
import { oneLine } from "../../base/one-line.ts";
import { COMMENTS_HEADING, isAppendage } from "./appendages.ts";
import { type Attributes, visitVisible } from "./visible-html.ts";

/** A page taken apart in one pass. */
export interface PageParts {
  /** What a reader sees, as well-formed HTML without menus, controls, comments and reference lists. */
  body: string;
  /** How many elements `body` has, and how deep they go. */
  elements: number;
  depth: number;
  title: string;
  /** Values by the lower-case name of their meta tag; also `canonical`, `base`, `lang` and `time`. */
  meta: Map<string, string[]>;
  linkedData: string[];
  hrefs: string[];
}

const KEPT_ATTRIBUTES = [
  "class",
  "id",
  "role",
  "rel",
  "itemprop",
  "href",
  "aria-hidden",
  "aria-modal",
  "rowspan",
  "colspan",
];
const FURNITURE = /^(nav|button|input|meta|link|base)$/;
const FURNITURE_ROLE = /^(navigation|search|contentinfo|dialog|alertdialog)$/;
const VOID = /^(br|hr|img|wbr|col|area|source|track|embed|param)$/;
const HEADING = /^h[1-6]$/;
/** Sooner after the headline than this, "3 comments" is a count above the article. */
const SHORTEST_COMMENTED = 200;

/** An element that is being read, and how much had been read when it opened. */
interface Open {
  start: number;
  elements: number;
  depth: number;
  /** Characters of text since the headline. */
  textBefore: number;
  isAppendage: boolean;
  /** Sites name the article's own wrapper for its comments too, so what holds the headline is no appendage. */
  holdsHeadline: boolean;
  /** A heading in it over readers' comments. They go on to its end, or to the next heading as high. */
  comments?: { level: string; start: number };
}

export function pageParts(html: string): PageParts {
  const page: PageParts = { body: "", elements: 0, depth: 0, title: "", meta: new Map(), linkedData: [], hrefs: [] };
  const body: string[] = [];
  const root: Open = { start: 0, elements: 0, depth: 0, textBefore: 0, isAppendage: false, holdsHeadline: false };
  const stack: Open[] = [];
  let furnitureDepth = 0;
  let heading = "";
  let textBefore = 0;

  function dropComments(element: Open): void {
    body.length = element.comments?.start ?? body.length;
    element.comments = undefined;
  }

  function close(tag: string, element: Open): void {
    const parent = stack.at(-1) ?? root;
    const wrapsHeading = /^(div|header)$/.test(tag) && !element.holdsHeadline && page.elements - element.elements <= 3;
    if (element.comments && wrapsHeading && COMMENTS_HEADING.test(oneLine(heading)))
      parent.comments ??= { ...element.comments, start: element.start };
    dropComments(element);
    if (!VOID.test(tag)) body.push(`</${tag}>`);
    if (element.holdsHeadline) {
      parent.holdsHeadline = true;
      parent.comments = undefined;
    } else if (element.isAppendage) {
      body.length = element.start;
      [page.elements, page.depth] = [element.elements, element.depth];
    } else if (HEADING.test(tag) && element.textBefore >= SHORTEST_COMMENTED && COMMENTS_HEADING.test(oneLine(heading)))
      parent.comments ??= { level: tag, start: element.start };
  }

  visitVisible(html, {
    any: (tag, attributes) => noteDetails(page, tag, attributes),
    open(tag, attributes) {
      if (furnitureDepth > 0 || FURNITURE.test(tag) || FURNITURE_ROLE.test(attributes.role ?? "")) {
        furnitureDepth += 1;
        return;
      }
      const parent = stack.at(-1) ?? root;
      const holdsHeadline = tag === "h1" || tag === "main";
      if (HEADING.test(tag)) heading = "";
      if (tag === "h1") textBefore = 0;
      if (parent.comments && HEADING.test(tag) && tag <= parent.comments.level) dropComments(parent);
      const { elements, depth } = page;
      stack.push({
        start: body.length,
        elements,
        depth,
        textBefore,
        isAppendage: isAppendage(tag, attributes),
        holdsHeadline,
      });
      page.elements += 1;
      page.depth = Math.max(depth, stack.length);
      body.push(openingTag(tag, attributes));
    },
    text(text) {
      if (furnitureDepth > 0) return;
      body.push(escapeUTF8(text));
      textBefore += text.trim().length;
      if (heading.length < 300) heading += text;
    },
    close(tag) {
      if (furnitureDepth > 0) furnitureDepth -= 1;
      else close(tag, stack.pop() ?? root);
    },
  });
  dropComments(root);
  return { ...page, body: body.join("") };
}

function openingTag(tag: string, attributes: Attributes): string {
  const kept = KEPT_ATTRIBUTES.filter((name) => attributes[name]);
  return `<${tag}${kept.map((name) => ` ${name}="${escapeUTF8(attributes[name] ?? "")}"`).join("")}>`;
}

function noteDetails(page: PageParts, tag: string, attributes: Attributes): ((text: string) => void) | undefined {
  const { href, name, property, itemprop, content, rel, type } = attributes;
  const note = (key: string | undefined, value: string | undefined) => {
    if (!key || !value?.trim()) return;
    const values = page.meta.get(key.toLowerCase()) ?? [];
    values.push(value.trim());
    page.meta.set(key.toLowerCase(), values);
  };

  if (tag === "meta") note(property ?? name ?? itemprop ?? attributes["http-equiv"], content);
  if (tag === "html") note("lang", attributes.lang ?? attributes["xml:lang"]);
  if (tag === "base") note("base", href);
  if (tag === "link" && rel === "canonical") note("canonical", href);
  if (tag === "time" && /published/i.test(`${itemprop} ${attributes.class}`)) note("time", attributes.datetime);
  if (href && (tag === "a" || (tag === "link" && /(rss|atom|feed)\+/.test(type ?? "")))) page.hrefs.push(href);
  if (tag === "title" && !page.title) return (text) => (page.title += text);
  if (tag === "script" && type === "application/ld+json") {
    const index = page.linkedData.push("") - 1;
    return (text) => (page.linkedData[index] += text);
  }
}
