import { decodeHTMLStrict } from "entities/decode";
import { z } from "zod";
import { messageOf, type Refusal, refusal } from "../../base/refusal.ts";
import { yearIn } from "./dates.ts";
import { doiOfLink, normaliseDoi } from "./doi.ts";
import { withoutInlineTags } from "./html-text.ts";
import { webUrl } from "./links.ts";
import { type Reading, type SourceRecord, sourceRecord } from "./source-record.ts";

/** Exporters give a list or a number for a text, and null for what they lack. */
const text = z
  .union([z.string(), z.number(), z.array(z.string())])
  .nullish()
  .transform((value) => `${[value].flat()[0] ?? ""}`);
const name = z.object({ family: text, given: text, literal: text, "non-dropping-particle": text });
const item = z.object({
  id: text,
  title: text,
  abstract: text,
  DOI: text,
  URL: text,
  language: text,
  publisher: text,
  "container-title": text,
  author: z.array(name).nullish(),
  issued: z.unknown().optional(),
});

/** Fields that came from Crossref or a web page keep their tags and entities. */
const plain = (field: string) => decodeHTMLStrict(withoutInlineTags(field));

function recordOf(entry: z.output<typeof item>): SourceRecord {
  return sourceRecord({
    title: plain(entry.title),
    doi: normaliseDoi(entry.DOI) ?? doiOfLink(entry.URL),
    // A date is given in parts, or as text under one of several names.
    year: yearIn(JSON.stringify(entry.issued)),
    url: webUrl(entry.URL),
    text: plain(entry.abstract),
    authors: entry.author?.map(
      (one) =>
        one.literal || [`${one["non-dropping-particle"]} ${one.family}`.trim(), one.given].filter(Boolean).join(", "),
    ),
    publisher: plain(entry["container-title"] || entry.publisher),
    language: entry.language,
    id: entry.id,
  });
}

/** CSL-JSON, as Zotero exports it: a record for each item, with the abstract as its text. */
export function readCsl(json: string): Reading | Refusal {
  try {
    return {
      format: "csl",
      title: null,
      records: z
        .array(item)
        .parse([JSON.parse(json)].flat())
        .map(recordOf),
    };
  } catch (error) {
    const why = error instanceof z.ZodError ? `look at ${error.issues[0]?.path.join(".")}` : messageOf(error);
    return refusal("BROKEN_FILE", `is no valid CSL-JSON (${why}). Export it again.`);
  }
}
