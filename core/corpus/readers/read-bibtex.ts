import { oneLine } from "../../base/one-line.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { type BibtexEntry, bibtexEntries } from "./bibtex-entries.ts";
import { isoDate, yearIn } from "./dates.ts";
import { doiOfLink, normaliseDoi } from "./doi.ts";
import { withoutInlineTags } from "./html-text.ts";
import { latexText } from "./latex-text.ts";
import { webUrl } from "./links.ts";
import { type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";

/** A BibTeX or BibLaTeX file, a record for each entry, with the abstract as its text. */
export function readBibtex(text: string): Reading | Refusal {
  const entries = bibtexEntries(text);
  if (refused(entries)) return entries;
  const byKey = new Map(entries.map((entry) => [entry.key.toLowerCase(), entry]));
  byKey.delete("");
  const parentOf = ({ fields }: BibtexEntry) => byKey.get(fields.get("crossref")?.toLowerCase() ?? "");
  return { format: "bibtex", title: null, records: entries.map((entry) => recordOf(entry, parentOf(entry))) };
}

function recordOf({ key, fields }: BibtexEntry, parent: BibtexEntry | undefined): SourceRecord {
  const first = (...names: string[]) => names.map((name) => fields.get(name)).find(Boolean) ?? "";
  const prose = (...names: string[]) => withoutInlineTags(latexText(first(...names)));
  const verbatim = (name: string) =>
    first(name)
      .replace(/\\textunderscore ?/g, "_")
      .replace(/\\url|[\\{}]/g, "");
  const url = webUrl(verbatim("url")) ?? webUrl(verbatim("howpublished"));
  return sourceRecord({
    title: prose("title"),
    doi: normaliseDoi(verbatim("doi")) ?? doiOfLink(url),
    year: yearIn(first("year", "date") || parent?.fields.get("year")),
    url,
    text: prose("abstract"),
    authors: namesIn(first("author")),
    publisher: prose("journal", "journaltitle", "booktitle", "publisher", "institution", "school"),
    published: isoDate(first("date")),
    language: first("language"),
    id: key,
  });
}

/** An "and" inside braces is part of an organisation's name. */
function namesIn(list: string): string[] {
  const names = [""];
  let depth = 0;
  for (const piece of oneLine(list).split(/( and |[{}])/i)) {
    if (piece === "{") depth += 1;
    if (piece === "}") depth -= 1;
    if (depth === 0 && piece.toLowerCase() === " and ") names.push("");
    else names[names.length - 1] += piece;
  }
  return names.map(latexText).filter((name) => name !== "others");
}
