import { oneLine } from "../../base/one-line.ts";

/** One citable thing: a page, a paper, a feed entry or an entry of a bibliography. */
export interface SourceRecord {
  title: string;
  /** In lower case, without a resolver's address. */
  doi: string | null;
  year: number | null;
  url: string | null;
  /** Null unless the text has pages, as a PDF does. */
  pages: number | null;
  /** Paragraphs are parted by an empty line. */
  text: string;
  /** The text by page; without pages `[text]`, or `[]` without text. */
  pageTexts: string[];
  authors: string[];
  /** The name of the site or journal. */
  publisher: string | null;
  /** ISO 8601: a day, or a time in UTC. */
  published: string | null;
  language: string | null;
  /** The absolute http(s) links of a whole page or of a feed entry. */
  links: string[];
  /** A feed entry's guid or a bibliography's key. */
  id: string | null;
}

/** These hold records of papers, with an abstract at most. */
export const BIBLIOGRAPHIES = ["ris", "bibtex", "nbib", "csl", "endnote"] as const;
export const FORMATS = ["page", "feed", "pdf", "jats", "text", ...BIBLIOGRAPHIES] as const;

export interface Reading {
  format: (typeof FORMATS)[number];
  /** A feed's own title. */
  title: string | null;
  records: SourceRecord[];
}

/** What is known about where some bytes came from. */
export interface Origin {
  name?: string;
  url?: string;
  contentType?: string;
}

const UNTITLED_LENGTH = 120;
/** Control characters other than white space. A NUL would end the text in the database. */
const CONTROL = /[^\P{Cc}\s]/gu;

/** Completes what a reader found. A record without a title is named by its first words, or else by its address or id. */
export function sourceRecord(found: Partial<SourceRecord>): SourceRecord {
  const text = (found.text ?? "").normalize();
  const [line = ""] = text.slice(0, UNTITLED_LENGTH + 1).split("\n");
  const firstWords = (line.length > UNTITLED_LENGTH ? line.replace(/ \S*$|.$/, "") : line).toWellFormed();
  const title = found.title?.replace(CONTROL, "").trim() || firstWords || found.url || found.id || "Untitled";
  return {
    title: oneLine(title).normalize(),
    doi: found.doi ?? null,
    year: found.year ?? (found.published ? Number(found.published.slice(0, 4)) : null),
    url: found.url ?? null,
    pages: found.pages ?? null,
    text,
    pageTexts: found.pageTexts ?? (text ? [text] : []),
    authors: [...new Set(found.authors?.map(oneLine).filter(Boolean))],
    publisher: oneLine(found.publisher ?? "") || null,
    published: found.published ?? null,
    language: languageTag(found.language ?? ""),
    links: found.links ?? [],
    id: found.id || null,
  };
}

function languageTag(declared: string): string | null {
  const [, language, region] = /^([a-z]{2,3})(?:[-_]([a-z]{2}))?(?![a-z])/i.exec(declared.trim()) ?? [];
  if (!language) return null;
  return language.toLowerCase() + (region ? `-${region.toUpperCase()}` : "");
}
