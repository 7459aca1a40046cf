import type { Origin, Reading } from "./source-record.ts";

const OPENING_LENGTH = 64 * 1024;
const PROLOGUE = /^(?:\s|<\?[^>]*>|<!--.*?-->|<!doctype(?! html)[^>[]*(?:\[.*?\]\s*)?>)*/is;
const FEED_ROOT = /^<(\w+:)?(rss|feed|rdf)[\s>]/i;
const PAGE_ROOT = /^<(!doctype html|html|head|body)[\s>]/i;
const JATS_ROOT = /^<(article|pmc-articleset)[\s>]/;
const ENDNOTE_ROOT = /^(<xml>\s*)?<records>/;
const NBIB_START = /^PMID- ?\d/;
const CSL_START = /^(\[\s*)?\{\s*"/;
const CSL_FIELD = /"(issued|container-title|DOI|family)"\s*:/;
const RIS_START = /^ {0,8}TY\s{1,3}[-–]\s?\w+[ \t]*\n+ {0,8}[A-Z][A-Z\d]\s{1,3}[-–]/m;
const BIBTEX_START = /^[ \t]*@\w+\s*[{(][^\n=]{0,200}(\n[^\n=]{0,200}){0,2}=/m;
const MARKDOWN = /^(#{1,6} |```)/m;

/** What kind of text this is. Name and content type only settle what the content leaves open. */
export function textFormat(text: string, origin: Origin): Exclude<Reading["format"], "pdf"> {
  const opening = text.slice(0, OPENING_LENGTH);
  const start = opening.replace(PROLOGUE, "");
  if (FEED_ROOT.test(start)) return "feed";
  if (PAGE_ROOT.test(start)) return "page";
  if (start.startsWith("{") && /"version"\s*:\s*"[^"]*jsonfeed\.org/.test(text)) return "feed";
  if (JATS_ROOT.test(start) && /<(journal|article)-meta[\s>]/.test(start)) return "jats";
  if (ENDNOTE_ROOT.test(start)) return "endnote";
  if (NBIB_START.test(start)) return "nbib";
  // A damaged export is to be refused, and not stored as a text.
  const isJson = CSL_START.test(start) || /\.json$/i.test(origin.name ?? "");
  if (isJson && /"type"\s*:/.test(start) && CSL_FIELD.test(start)) return "csl";

  const beginsAsMarkup = /^<[a-z][\w:-]*[\s>/]/i.test(start);
  if (beginsAsMarkup && !MARKDOWN.test(start)) return "page";
  if (RIS_START.test(opening) && !opening.includes("```")) return "ris";
  if (BIBTEX_START.test(opening) && isMostlyEntries(opening, origin)) return "bibtex";
  const saysHtml = /html/i.test(origin.contentType ?? "") || /\.x?html?$/i.test(origin.name ?? "");
  return saysHtml && /<(html|body|div|p|br)[\s>/]/i.test(start) ? "page" : "text";
}

/** An article may end with the entry by which to cite it, and is no bibliography for that. */
function isMostlyEntries(opening: string, origin: Origin): boolean {
  const uncommented = opening.replace(/^[ \t]*%.*/gm, "").trim();
  return (
    /\.bib(tex)?$/i.test(origin.name ?? "") || (uncommented.search(/^[ \t]*@/m) < 200 && !opening.includes("\n```"))
  );
}
