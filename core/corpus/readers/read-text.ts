import { parseDocument } from "yaml";
import { isoDate } from "./dates.ts";
import { normaliseDoi } from "./doi.ts";
import { webUrl } from "./links.ts";
import { withoutReferences } from "./reference-list.ts";
import { type Origin, type Reading, sourceRecord } from "./source-record.ts";
import { withoutStruck } from "./struck-out.ts";

const FRONT_MATTER = /^---[ \t]*\n(\w+:.{0,10000}?)\n---[ \t]*(?:\n|$)/s;

/** A first line that is marked as a heading or labelled as the title, or that stands by itself and is no sentence. */
function titleIn(text: string): string | undefined {
  const heading = /^#{1,6}[ \t]+(.{1,300})/.exec(text)?.[1]?.replace(/ #+\s*$/, "");
  const labelled = /^(?:title|titel):\s*(.{1,500})$/im.exec(text.slice(0, 600));
  return heading ?? (labelled?.index === 0 ? labelled[1] : /^(.{1,400}(?<![.\s]))[ \t]*\n\s*\n/.exec(text)?.[1]);
}

/** Plain text or Markdown, as written but for struck-out text and references. Front matter may give `title`, `author`, `publisher`, `date`, `url`, `doi` and `language`. */
export function readText(written: string, origin: Origin): Reading {
  const [block = "", yaml = ""] = FRONT_MATTER.exec(written) ?? [];
  const front = parseDocument(yaml, { schema: "failsafe" });
  const body = written.slice(front.errors.length > 0 ? 0 : block.length);
  // OCR programs and pdftotext end each page with a form feed.
  const pageTexts = withoutReferences(withoutStruck(body).trimEnd().normalize().split("\f"));
  const text = pageTexts.filter(Boolean).join("\n\n");
  const field = (name: string) => {
    const value = front.get(name);
    return typeof value === "string" ? value : undefined;
  };
  const record = sourceRecord({
    title: field("title") ?? titleIn(text),
    doi: normaliseDoi(field("doi")),
    url: webUrl(origin.url) ?? webUrl(field("url")),
    text,
    ...(pageTexts.length > 1 && { pageTexts, pages: pageTexts.length }),
    authors: [field("author") ?? ""],
    publisher: field("publisher"),
    published: isoDate(field("date")),
    language: field("language"),
  });
  return { format: "text", title: null, records: [record] };
}
