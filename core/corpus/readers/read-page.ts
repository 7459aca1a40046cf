import { oneLine } from "../../base/one-line.ts";
import type { Refusal } from "../../base/refusal.ts";
import { isoDate, yearIn } from "./dates.ts";
import { doiOfLink, normaliseDoi } from "./doi.ts";
import { readHtml } from "./html-text.ts";
import { webLinks, webUrl } from "./links.ts";
import { mainText } from "./main-text.ts";
import { noArticleRefusal } from "./no-article.ts";
import { pageParts } from "./page-parts.ts";
import { withoutReferences } from "./reference-list.ts";
import { type Origin, type Reading, sourceRecord } from "./source-record.ts";

const DOI_TAGS = ["citation_doi", "prism.doi", "bepress_citation_doi", "dc.identifier.doi", "dc.identifier"];
const DATE_TAGS = ["citation_publication_date", "citation_date", "article:published_time", "datepublished"];

/** A web page's main text and details. */
export function readPage(html: string, origin: Origin): Reading | Refusal {
  const page = pageParts(html);
  const main = mainText(page);
  const no = noArticleRefusal(html, page, main.text);
  if (no) return no;
  const all = (...names: string[]) => names.flatMap((name) => page.meta.get(name) ?? []);
  const first = (...names: string[]) => all(...names)[0];

  const url = webUrl(origin.url) ?? webUrl(first("canonical")) ?? webUrl(first("og:url"));
  const dates = [...all(...DATE_TAGS), main.publishedTime, ...all("dc.date", "dcterms.issued", "date", "time")];
  const byline = main.byline ?? first("author") ?? "";
  const record = sourceRecord({
    title: first("citation_title") ?? headline(main.title || first("og:title") || page.title, page.body),
    doi:
      all(...DOI_TAGS)
        .map(normaliseDoi)
        .find(Boolean) ?? doiOfLink(url),
    year: dates.map(yearIn).find(Boolean),
    url,
    text: withoutReferences([main.text])[0],
    authors: page.meta.get("citation_author") ??
      page.meta.get("dc.creator") ?? [byline.replace(/^\W*(by|von|par)\s|^[\s|·•]+/i, "")],
    publisher: first("citation_journal_title", "og:site_name") ?? main.siteName,
    published: dates.map(isoDate).find(Boolean),
    language: first("lang", "citation_language", "content-language", "og:locale"),
    links: webLinks(page.hrefs, webUrl(first("base"), url) ?? url),
  });
  return { format: "page", title: null, records: [record] };
}

/** A page's title without the site's name: the longest part of it that also stands in a heading. */
function headline(fullTitle: string, body: string): string {
  const title = oneLine(fullTitle);
  const headings = body.matchAll(/<h([12])[ >].{0,1000}?<\/h\1>/gs).take(20);
  const parts = Array.from(headings, ([heading]) => readHtml(heading).text).filter(
    (text) => title === text || isSetApart(text, title),
  );
  const [longest] = parts.sort((a, b) => b.length - a.length);
  return longest && longest.length * 2 > title.length ? longest : title;
}

function isSetApart(part: string, title: string): boolean {
  return /^(.* [|»·•–—-] )?\n( [|»·•–—-] .*)?$/.test(title.replace(part, "\n"));
}
