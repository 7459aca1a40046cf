import { z } from "zod";
import { locateQuote } from "../quotes.ts";

const evidence = {
  quote: z.string().describe("One unbroken passage, copied character for character from one page"),
  page: z.int().describe("The number in the [page N] mark above the quote; 1 if the text has no marks"),
};
const found = z.boolean().describe("Whether code found the quote in the source");

const item = z.object({
  topic: z.enum(["design", "group", "size", "time-point", "outcome", "figure", "limitation"]),
  statement: z.string().describe("One fact, complete in itself"),
  group: z.string().nullable().describe("Whom or what it is about"),
  timePoint: z.string().nullable(),
  spread: z.enum(["SD", "SE", "CI", "IQR", "range", "unstated"]).nullable().describe("Null unless a figure has one"),
  ...evidence,
});

/** The first pass's answer. */
export const firstReading = z.object({
  language: z.string().describe("The language that the paper is written in, as a tag such as en or de"),
  summary: z.string(),
  keywords: z.array(z.string()),
  items: z.array(item),
});

const objection = z.object({
  item: z.int().nullable().describe("The number of the item; null for the summary, or for something left out"),
  fault: z.enum([
    "swapped-groups",
    "wrong-time-point",
    "wrong-spread",
    "wrong-number",
    "overstated",
    "omitted",
    "other",
  ]),
  correction: z.string().describe("What the paper really says"),
  ...evidence,
});

/** The second pass's answer. */
export const secondReading = z.object({ objections: z.array(objection) });

export const checkedItem = item.extend({ number: z.int(), found });
export const checkedObjection = objection.extend({ found });
export type Item = z.infer<typeof checkedItem>;
export type Objection = z.infer<typeof checkedObjection>;
export type Extraction = Omit<z.infer<typeof firstReading>, "items"> & { items: Item[] };

/** Looks for a quote on the page that the model named, then on all. The page that code finds is the one that counts. */
export function withQuoteChecked<Quoted extends { quote: string; page: number }>(
  pages: string[],
  quoted: Quoted,
): Quoted & { found: boolean } {
  const onNamedPage = locateQuote([pages[quoted.page - 1] ?? ""], quoted.quote);
  const place = onNamedPage ? { ...onNamedPage, page: quoted.page } : locateQuote(pages, quoted.quote);
  return { ...quoted, page: place?.page ?? quoted.page, found: place !== undefined };
}

/** `quotes: false` is for a reader who has the paper itself. */
export interface Detail {
  quotes: boolean;
}

function cited({ quote, page, found }: Item | Objection, { quotes }: Detail): string {
  if (!found) return " (its quote is not in the source)";
  return quotes ? ` (p. ${page}: ${JSON.stringify(quote)})` : "";
}

export function itemLine(item: Item, detail: Detail): string {
  const { number, topic, statement, group, timePoint, spread } = item;
  const labels = [topic, group && `group: ${group}`, timePoint && `time: ${timePoint}`, spread && `spread: ${spread}`];
  return `${number}. [${labels.filter(Boolean).join("; ")}] ${statement}${cited(item, detail)}`;
}

/** The items whose quotes are real, each with what the second pass holds against it. Nothing is corrected in silence. */
export function compactText(items: Item[], objections: Objection[], detail: Detail): string {
  const objectionLine = (one: Objection) =>
    `OBJECTION (${one.fault}): ${one.correction}${cited(one, { quotes: true })}`;
  const shown = items.filter(({ found }) => found);
  const general = objections.filter((one) => !items.some(({ number }) => number === one.item));
  return [
    ...shown.flatMap((item) => [
      itemLine(item, detail),
      ...objections.filter((one) => one.item === item.number).map((one) => `   ${objectionLine(one)}`),
    ]),
    ...general.map(objectionLine),
  ].join("\n");
}
