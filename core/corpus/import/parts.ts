import { z } from "zod";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { FORMATS, type Reading } from "../readers/source-record.ts";

// A reading travels and is stored in parts, each small enough for a Worker's memory and for one transaction.

export const MAX_PART_MB = 8;
export const MAX_PARTS = 200;
export const RECORDS_PER_PART = 50;

const short = z.string().max(20_000);

/** It may come from a sandbox, so it is checked. A record's `text` is left out, being its pages once more. */
export const part = z.object({
  format: z.enum(FORMATS),
  records: z
    .array(
      z.object({
        title: short,
        doi: short.nullable(),
        year: z.int().nullable(),
        url: z.url({ protocol: /^https?$/ }).nullable(),
        pages: z.int().nullable(),
        pageTexts: z.array(z.string()),
        authors: z.array(short),
        publisher: short.nullable(),
        published: short.nullable(),
        language: short.nullable(),
        id: short.nullable(),
      }),
    )
    .max(RECORDS_PER_PART),
});
export type Part = z.infer<typeof part>;

/** What the sandbox's program reports: how many parts it has sent, or why the file cannot be read. */
export const readingResult = z.union([
  z.object({ parts: z.int().min(1).max(MAX_PARTS) }),
  z.object({ code: z.string().max(40), message: z.string().max(2000) }),
]);

export function inParts({ format, records }: Pick<Reading, "format" | "records">, name: string): Part[] | Refusal {
  if (records.length === 0) return refusal("NO_RECORDS", `${name} holds no record. Export it again.`);
  const most = MAX_PARTS * RECORDS_PER_PART;
  if (records.length > most) return refusal("TOO_MANY", `${name} has over ${most} records. Split it.`);
  const lean = records.map(({ text: _text, links: _links, ...record }) => record);
  return Array.from({ length: Math.ceil(records.length / RECORDS_PER_PART) }, (_, n) => ({
    format,
    records: lean.slice(n * RECORDS_PER_PART, (n + 1) * RECORDS_PER_PART),
  }));
}

export function readingOf({ format, records }: Part): Pick<Reading, "format" | "records"> {
  return {
    format,
    records: records.map((record) => ({ ...record, text: record.pageTexts.filter(Boolean).join("\n\n"), links: [] })),
  };
}
