import { z } from "zod";
import type { Context } from "../base/context.ts";
import { messageOf, type Refusal, refusal } from "../base/refusal.ts";
import { SECOND } from "../base/time.ts";
import { type SourceRecord, sourceRecord } from "./readers/source-record.ts";
import { ROBOT_NAME } from "./web/download.ts";

const TIMEOUT_MS = 20 * SECOND;
/** Look-ups a second in Crossref's public pool. */
const PUBLIC_RATE = 5;

const update = z.object({ type: z.string(), DOI: z.string().optional() });
const work = z.object({
  DOI: z.string().toLowerCase(),
  title: z.array(z.string()).default([]),
  abstract: z.string().default(""),
  author: z.array(z.object({ given: z.string(), family: z.string(), name: z.string() }).partial()).default([]),
  "container-title": z.array(z.string()).default([]),
  issued: z.object({ "date-parts": z.array(z.array(z.number().nullable())) }).optional(),
  language: z.string().optional(),
  /** Notices about this work. */
  "updated-by": z.array(update).default([]),
  /** The works that this one is a notice about. */
  "update-to": z.array(update).default([]),
});

export type Work = z.output<typeof work>;

interface Lookup {
  /** Undefined if Crossref does not have the DOI, as with those of other agencies. */
  work?: Work;
  /** How long to wait before the next look-up. */
  pauseMs: number;
}

async function request(ctx: Context, doi: string): Promise<Lookup> {
  const url = new URL(`https://api.crossref.org/works/${encodeURIComponent(doi)}`);
  const contact = ctx.settings.library.crossrefContact;
  if (contact) url.searchParams.set("mailto", contact);
  const headers = { "user-agent": `${ROBOT_NAME}/1.0` };
  const response = await ctx.ports.fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const body = await response.text();
  if (!response.ok && response.status !== 404) throw new Error(`it answered ${response.status}`);

  const limit = Number(response.headers.get("x-rate-limit-limit")) || PUBLIC_RATE;
  const seconds = Number.parseInt(response.headers.get("x-rate-limit-interval") ?? "", 10) || 1;
  return { work: response.ok ? work.parse(JSON.parse(body).message) : undefined, pauseMs: (seconds * SECOND) / limit };
}

export function notAtCrossref(ctx: Context, doi: string): string {
  return `${ctx.ports.config.REHEARSAL ? "The rehearsal's stand-in for Crossref" : "Crossref"} does not have ${doi}.`;
}

export function lookUp(ctx: Context, doi: string): Promise<Lookup | Refusal> {
  return request(ctx, doi).catch((error: unknown) =>
    refusal(
      "CROSSREF_UNAVAILABLE",
      `Crossref could not be asked about ${doi}: ${messageOf(error).slice(0, 200)}. Try again later.`,
    ),
  );
}

/** A work as a record, with its abstract as the text. */
export async function recordOfWork({
  DOI: doi,
  title,
  abstract,
  author,
  issued,
  language,
  ...rest
}: Work): Promise<SourceRecord> {
  const { readHtml } = await import("./readers/html-text.ts");
  // Abstracts are JATS, whose paragraphs and superscripts are those of HTML under a prefix.
  const html = abstract.replace(/(<\/?)jats:/g, "$1").replace(/(<\/?)title\b/g, "$1p");
  return sourceRecord({
    doi,
    title: readHtml(title[0] ?? "").text,
    url: `https://doi.org/${encodeURIComponent(doi).replaceAll("%2F", "/")}`,
    text: readHtml(html).text,
    authors: author.map(({ given, family, name }) => name ?? [family, given].filter(Boolean).join(", ")),
    publisher: readHtml(rest["container-title"][0] ?? "").text,
    year: issued?.["date-parts"][0]?.[0],
    language,
  });
}
