import { type Refusal, refusal } from "../../base/refusal.ts";

/** A row of D1 holds two million bytes, and writing one escapes every quotation mark once more. */
const MAX_BYTES = 1_600_000;
/** For what is added after the fact check: the image, names, a signature and notices. */
export const LATER_BYTES = 20_000;

/** Why an article's file, with so many bytes still to come, cannot be stored. */
export function sizeRefusal(content: string, later = 0): Refusal | undefined {
  const bytes = Buffer.byteLength(content) + later;
  const message = `With its quotes it takes ${bytes} bytes, and a page holds ${MAX_BYTES}. Split it into two articles.`;
  return bytes > MAX_BYTES ? refusal("TOO_LARGE", message) : undefined;
}
