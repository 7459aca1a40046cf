import { Readability } from "@mozilla/readability";
import { escapeUTF8 } from "entities/escape";
import { parseHTML } from "linkedom";
import { readHtml } from "./html-text.ts";
import { numberParagraphs, type PageElement, restoreParagraphs } from "./lost-paragraphs.ts";
import type { PageParts } from "./page-parts.ts";

/** Readability's time and memory grow faster than a page does. Beyond any of these, all visible text counts as main text. */
const MOST = { elements: 15_000, depth: 100, characters: 1_500_000 };
/** With less text than this Readability tries again, and lets comments and sidebars in. */
const SHORTEST_ARTICLE = 140;
const READABILITY_META = ["og:title", "og:site_name", "author", "dc.creator", "article:published_time"];

interface MainText {
  text: string;
  title?: string | null;
  byline?: string | null;
  siteName?: string | null;
  publishedTime?: string | null;
}

/** The article in a page, with what Readability learns about it on the way. */
export function mainText(page: PageParts): MainText {
  const whole = readHtml(page.body).text;
  if (page.elements > MOST.elements || page.depth > MOST.depth || page.body.length > MOST.characters)
    return { text: whole };

  const { document } = parseHTML(`<html><head>${headOf(page)}</head><body>${page.body}</body></html>`);
  const paragraphs = numberParagraphs(document.body);
  const serializer = (content: PageElement) => {
    restoreParagraphs(content, paragraphs);
    return content.innerHTML;
  };
  const article = new Readability(document, { charThreshold: SHORTEST_ARTICLE, serializer }).parse();
  const text = readHtml(article?.content ?? "").text;
  return { ...article, text: text ? withStandfirst(text, whole, page) : whole };
}

function headOf({ title, meta, linkedData }: PageParts): string {
  const tags = READABILITY_META.map(
    (name) => `<meta name="${name}" content="${escapeUTF8(meta.get(name)?.[0] ?? "")}">`,
  );
  const scripts = linkedData.map((json) => `<script type="application/ld+json">${json}</script>`);
  return `<title>${escapeUTF8(title)}</title>${tags.join("")}${scripts.join("")}`;
}

/** News sites set the lead apart from the body, where Readability misses it, and repeat it as the page's description. */
function withStandfirst(text: string, whole: string, { meta }: PageParts): string {
  const opening = (meta.get("og:description") ?? meta.get("description"))?.[0]?.slice(0, 60) ?? "";
  if (opening.length < 60 || text.includes(opening)) return text;
  const lead = whole.split("\n").find((paragraph) => paragraph.startsWith(opening));
  const comesFirst = lead && whole.indexOf(lead) < whole.indexOf(text.slice(0, 60));
  return comesFirst ? `${lead}\n\n${text}` : text;
}
