import { basename } from "node:path";
import { refused } from "../core/base/refusal.ts";
import { MAX_PDF_BYTES, readSource, type SourceRecord } from "../core/corpus/readers/read-source.ts";
import { readFileUpTo } from "./read-file.ts";

type ShownRecord = Pick<SourceRecord, "title" | "doi" | "year" | "url" | "pages" | "text">;

type SourceInspection = { file: string; records: ShownRecord[] } | { file: string; error: string };

/** What the readers make of a file. */
export async function inspectSource(file: string): Promise<SourceInspection> {
  const bytes = await readFileUpTo(file, MAX_PDF_BYTES);
  if (refused(bytes)) return { file, error: bytes.message };
  const reading = await readSource(bytes, { name: basename(file) });
  if (refused(reading)) return { file, error: reading.message };
  const records = reading.records.map(({ title, doi, year, url, pages, text }) => ({
    title,
    doi,
    year,
    url,
    pages,
    text,
  }));
  return { file, records };
}
