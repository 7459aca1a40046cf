import { z } from "zod";
import type { Context } from "../base/context.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId } from "../base/shapes.ts";
import { locateQuote } from "../corpus/quotes.ts";
import { pagesOf, sourcesById } from "../corpus/sources.ts";
import { outageSeen } from "../corpus/web/outages.ts";
import { pagesRead } from "../runs/gateway/page-reads.ts";
import type { Evidence, Ground, Outage } from "./kind.ts";

/** A shorter one could stand anywhere, and shows a person nothing. */
const MIN_QUOTE = 10;
/** Of each page, what the fact check is given. */
const GROUND_CHARACTERS = 24_000;

export const quotesField = z
  .array(
    z.object({
      source: anId.describe("The id that web_read or source_read gave in this run"),
      quote: z.string().trim().min(MIN_QUOTE).max(1000).describe("One unbroken passage, word for word"),
    }),
  )
  .max(6);

export const failedFetchField = z.string().max(2000).describe("An address that web_read failed to fetch in this run");

export const claimedEvidence = z.object({ quotes: quotesField.default([]), failedFetch: failedFetchField.optional() });

async function outageAt(ctx: Context, url: string): Promise<Outage | Refusal> {
  return (
    (await outageSeen(ctx, url)) ??
    refusal(
      "NO_FAILED_FETCH",
      `This run has not found ${url} dead. A site that refuses us, as with 403 or robots.txt, is alive.`,
    )
  );
}

/** The part of a long page that has the quote. */
function around(text: string, quote: string): string {
  const start = Math.max(0, text.indexOf(quote.slice(0, MIN_QUOTE * 3)) - GROUND_CHARACTERS / 2);
  return text.length > GROUND_CHARACTERS ? text.slice(start, start + GROUND_CHARACTERS).toWellFormed() : text;
}

/** What a model names as evidence, if code finds all of it in what this run has read and fetched. */
export async function findEvidence(
  ctx: Context,
  { quotes, failedFetch }: z.output<typeof claimedEvidence>,
): Promise<{ evidence: Evidence[]; grounds: Ground[] } | Refusal> {
  const outage = failedFetch === undefined ? undefined : await outageAt(ctx, failedFetch);
  if (refused(outage)) return outage;
  const evidence: Evidence[] = outage ? [outage] : [];
  const grounds: Ground[] = [];
  const read = await pagesRead(ctx);
  for (const [id, some] of Map.groupBy(quotes, ({ source }) => source)) {
    const [source] = read.has(id) ? await sourcesById(ctx, [id]) : [];
    if (!source) return refusal("NOT_READ", `This run has not read ${id}. Read a page, then quote it by its id.`);
    const [pages, url] = [await pagesOf(ctx, id), read.get(id) ?? source.url];
    for (const { quote } of some) {
      const found = locateQuote(pages, quote);
      if (!found) return refusal("QUOTE_NOT_FOUND", `"${quote}" is not in ${id}, word for word.`);
      evidence.push({ quote: found.quote, url, source: id });
    }
    // A home page often has its owner's name only in its heading, which is the title.
    const text = `${source.title}\n\n${around(pages.join("\n"), some[0]?.quote ?? "")}`;
    grounds.push({ url, language: source.language, text });
  }
  return { evidence, grounds };
}
