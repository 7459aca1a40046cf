import { oneLine } from "../base/one-line.ts";
import { type LocatedQuote, locateQuote } from "../corpus/quotes.ts";

const QUOTATION = /["“„«»‹›]([^"“”„«»‹›]+)["“”«»‹›]|(?<![\p{L}\p{N}])['‘‚](\S.*?)['’‘](?![\p{L}\p{N}])/gu;

/** Mail is wrapped, so a line's end parts two sentences only before an empty line, a capital, a digit or a bullet. */
const BREAK = /\n(?=[ \t]*[\n\p{Lu}\d•*-])/u;

/** What a text puts in quotation marks although none of `originals` has it. */
export function inventedQuotations(text: string, originals: string[]): string[] {
  return Array.from(text.matchAll(QUOTATION), ([, double, single]) => double ?? single ?? "").filter(
    (quotation) => !locateQuote(originals, quotation.replace(/[.,!?]+$/, "")),
  );
}

function isWhole({ before, quote, after }: LocatedQuote, lines: string[]): boolean {
  const starts =
    !/[\p{L}\p{N},;]\s*$/u.test(before) || lines.some((line) => quote.startsWith(line) || line.startsWith(quote));
  const ends =
    /[.!?…]\W*$/.test(quote) ||
    /^([.!?…]|$)/.test(after) ||
    lines.some((line) => quote.endsWith(line) || line.endsWith(quote));
  return starts && ends;
}

/** A passage in the person's own wording, if they wrote it and it is not cut out of a longer sentence. */
export function ownWords(writings: string[], passage: string): string | undefined {
  for (const writing of writings) {
    const found = locateQuote([writing], passage);
    const lines = writing.split(BREAK).map(oneLine);
    if (found && isWhole(found, lines.filter(Boolean))) return found.quote;
  }
}
