import { oneLine } from "../../base/one-line.ts";
import { isNotice } from "./notices.ts";

// Readability keeps the best block of an article and its long neighbours. Caveats and corrections stand in short ones.

/** As much of the DOM as is needed here. */
export interface PageElement {
  tagName: string;
  className: string;
  id: string;
  textContent: string;
  innerHTML: string;
  parentElement: PageElement | null;
  children: PageElement[];
  querySelectorAll(selector: string): PageElement[];
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  insertAdjacentHTML(where: "afterbegin" | "afterend" | "beforeend", html: string): void;
}

/** A paragraph as it stood in the page, before Readability moved it. */
export interface Paragraph {
  html: string;
  text: string;
  /** The kinds of element that it lies in. The blocks of one article have the same. */
  path: string;
  article?: PageElement;
  /** Whether it is a sentence, and not mostly links. */
  isProse: boolean;
  /** Whether it lies in an advertisement, a box about the author or the like. */
  isAside: boolean;
}

const NUMBER = "data-paragraph";
const INLINE = /^(a|b|i|em|strong|span|br|time|small|sup|sub)$/i;
const ASIDE_TAG = /^(aside|footer|figure|form|li|td|blockquote)$/i;
const ASIDE_NAME =
  /(^|[\s_-])(ads?|advert\w*|anzeige|werbung|sponsor\w*|promo\w*|banner|newsletter|subscri\w+|teaser|related|sidebar|widget|share|social|author|bio|byline|meta|caption|cookie|consent|footer|licen[sc]e)([\s_-]|$)/i;

function paragraphOf(element: PageElement): Paragraph {
  const ancestors: PageElement[] = [];
  for (let at = element.parentElement; at; at = at.parentElement) ancestors.push(at);
  const top = ancestors.findIndex(({ tagName }) => /^(article|main|body)$/i.test(tagName));
  const text = oneLine(element.textContent);
  const linked = element.querySelectorAll("a").reduce((sum, link) => sum + link.textContent.length, 0);
  return {
    html: `<p>${element.innerHTML}</p>`,
    text,
    path: ancestors.map(({ tagName, className }) => `${tagName}.${/^[^\s\d]*/.exec(className)?.[0]}`).join(" "),
    article: ancestors.find(({ tagName }) => /^article$/i.test(tagName)),
    isProse: text.length >= 25 && /[.!?]["”“’»)\]]?$/.test(text) && linked * 2 < text.length,
    isAside: [element, ...ancestors.slice(0, top)].some(
      ({ tagName, className, id }) => ASIDE_TAG.test(tagName) || ASIDE_NAME.test(`${className} ${id}`),
    ),
  };
}

/** Numbers a page's paragraphs, and notes where each stands. A notice that stands bare in a `div` is made a paragraph. */
export function numberParagraphs(body: PageElement): Paragraph[] {
  for (const block of body.querySelectorAll("div, section")) {
    const isBare = block.children.every(({ tagName }) => INLINE.test(tagName));
    if (isBare && isNotice(block.textContent.trim())) block.innerHTML = `<p>${block.innerHTML}</p>`;
  }
  return body.querySelectorAll("p").map((element, n) => {
    element.setAttribute(NUMBER, `${n}`);
    return paragraphOf(element);
  });
}

/** Puts the article's paragraphs that `content` lacks back into it, each in its place. */
export function restoreParagraphs(content: PageElement, paragraphs: Paragraph[]): void {
  const kept = new Map(content.querySelectorAll(`[${NUMBER}]`).map((one) => [Number(one.getAttribute(NUMBER)), one]));
  const prose = paragraphs.filter(({ isProse }, n) => isProse && kept.has(n));
  const [body = []] = [...Map.groupBy(prose, ({ path }) => path).values()].sort((a, b) => b.length - a.length);
  const [model] = body;
  if (!model) return;
  const belongs = ({ text, path, article, isProse, isAside }: Paragraph) =>
    article === model.article &&
    (isNotice(text) ? isProse : isProse && !isAside && (article !== undefined || path === model.path));

  const texts = new Set(prose.map(({ text }) => text));
  let lost = "";
  let previous: PageElement | undefined;
  for (const [n, paragraph] of paragraphs.entries()) {
    const element = kept.get(n);
    if (!element && belongs(paragraph) && !texts.has(paragraph.text)) lost += paragraph.html;
    if (!element) continue;
    if (lost) (previous ?? content).insertAdjacentHTML(previous ? "afterend" : "afterbegin", lost);
    [lost, previous] = ["", element];
  }
  content.insertAdjacentHTML("beforeend", lost);
}
