import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { MAX_NESTING, MAX_PDF_BYTES, MAX_TEXT_BYTES } from "./limits.ts";
import type { Origin, Reading } from "./source-record.ts";
import { textFormat } from "./text-format.ts";

export { normaliseDoi } from "./doi.ts";
export * from "./limits.ts";
export type { Origin, Reading, SourceRecord } from "./source-record.ts";

// Each reader is loaded when it is first needed: together their parsers would slow every start.
const TEXT_READERS = {
  page: async () => (await import("./read-page.ts")).readPage,
  feed: async () => (await import("./read-feed.ts")).readFeed,
  ris: async () => (await import("./read-ris.ts")).readRis,
  bibtex: async () => (await import("./read-bibtex.ts")).readBibtex,
  nbib: async () => (await import("./read-nbib.ts")).readNbib,
  csl: async () => (await import("./read-csl.ts")).readCsl,
  endnote: async () => (await import("./read-endnote.ts")).readEndnote,
  jats: async () => (await import("./read-jats.ts")).readJats,
  text: async () => (await import("./read-text.ts")).readText,
};

/** Reads a page, feed, PDF, bibliography or text, whichever the bytes turn out to be. A refusal names the file and the cure. */
export async function readSource(bytes: Uint8Array, origin: Origin): Promise<Reading | Refusal> {
  const reading = await read(bytes, origin);
  if (!refused(reading)) return reading;
  return refusal(reading.code, `${origin.name ?? origin.url ?? "The file"} ${reading.message}`);
}

export function isPdf(bytes: Uint8Array): boolean {
  return /^(?:[^<]*[\r\n])?\W*%PDF-\d/.test(String.fromCharCode(...bytes.subarray(0, 1024)));
}

async function read(bytes: Uint8Array, origin: Origin): Promise<Reading | Refusal> {
  const limit = isPdf(bytes) ? MAX_PDF_BYTES : MAX_TEXT_BYTES;
  if (bytes.length > limit) return refusal("TOO_LARGE", `is larger than ${limit / 2 ** 20} MB. Split it into parts.`);
  if (isPdf(bytes)) return (await import("./read-pdf.ts")).readPdf(bytes, origin);

  const text = (await import("./decode-text.ts")).decodeText(bytes, origin.contentType);
  if (refused(text)) return text;
  const reader = await TEXT_READERS[textFormat(text, origin)]();
  const { NestedTooDeep } = await import("./visible-html.ts");
  try {
    return reader(text, origin);
  } catch (error) {
    if (!(error instanceof NestedTooDeep)) throw error;
    return refusal("TOO_DEEP", `nests its elements more than ${MAX_NESTING} levels deep. Supply it as plain text.`);
  }
}
