import { z } from "zod";

const text = z.string().min(1);

/** Words of source `n`. With `before` and `after` they make up whole sentences. */
const quote = z.strictObject({
  n: z.int().positive(),
  before: text.optional(),
  text,
  after: text.optional(),
  page: z.int().optional(),
  language: text.optional(),
  /** Of the whole sentences, and checked. */
  translation: text.optional(),
  /** It is the source's authors, journal and year, and no passage of its text. */
  record: z.literal(true).optional(),
  /** A model transcribed it from a picture of the page. */
  transcribed: z.literal(true).optional(),
});

/** How code got from the quotes to a figure. */
const working = z.strictObject({
  figure: text,
  how: z.enum(["rounded", "converted", "sum", "difference", "ratio", "share", "count", "date"]),
  shown: text,
});

const overruled = z.strictObject({
  place: text,
  /** Format 2 did not keep it. */
  text: text.optional(),
  /** A display name. */
  by: text.optional(),
});

const statement = z.strictObject({
  /** Which of the body's citations are its own, counted from 0. */
  markers: z.array(z.int().nonnegative()),
  quotes: z.array(quote),
  working: z.array(working).optional(),
  /** The sources of which it rightly says that they do not report something. */
  silent: z.array(z.int().positive()).optional(),
  overruled: overruled.optional(),
});

/** A claim that cites or was overruled, with what a reader may see of its check. */
export type Statement = z.infer<typeof statement>;
export type ShownQuote = z.infer<typeof quote>;

/** Formats 1 and 2 have one of these for each citation. */
const citation = z.strictObject({
  n: z.int().positive(),
  quotes: z.array(quote.pick({ text: true, page: true })),
  overruled: z.literal(true).optional(),
});

function statementOf({ n, quotes, overruled }: z.infer<typeof citation>, marker: number): Statement {
  return {
    markers: [marker],
    quotes: quotes.map((one) => ({ n, ...one })),
    ...(overruled && { overruled: { place: "body" } }),
  };
}

export const statements = z.union([z.array(statement), z.array(citation).transform((all) => all.map(statementOf))]);
