import { z } from "zod";
import type { Paper, Terms } from "../../../d1/schema/literature.ts";
import type { Context } from "../../base/context.ts";
import { oneLine } from "../../base/one-line.ts";
import { messageOf, type Refusal, refusal } from "../../base/refusal.ts";
import { claimDaily } from "../../base/tallies.ts";
import { SECOND } from "../../base/time.ts";
import { ROBOT_NAME } from "../web/download.ts";

/** It is down or over its allowance, so the same request may work later. */
export const SERVICE_DOWN = "SERVICE_DOWN";
/** It has answered, with an error or with something else than was asked for. */
export const SERVICE_ERROR = "SERVICE_ERROR";

const TIMEOUT_MS = 30 * SECOND;
const MAX_ABSTRACT = 20_000;

export interface Query {
  terms: Terms;
  /** What came in on these days. Without it, the best matches of all time. */
  window?: { from: string; to: string };
  reviewsAndTrials?: boolean;
  size: number;
  cursor?: string;
}

export interface Results {
  papers: Paper[];
  /** On all pages. */
  total: number;
  /** Undefined on the last page. */
  cursor?: string;
}

export type PaperId = { doi: string } | { pmid: string };

export interface Service {
  label: string;
  /** How many days before the end of its last search a paper may turn up later. */
  lagDays: number;
  /** More hits than this in one search mean that its terms are too broad. */
  maxHits: number;
  search(ctx: Context, query: Query): Promise<Results | Refusal>;
  /** Undefined if it does not have the paper. */
  lookUp(ctx: Context, id: PaperId): Promise<Paper | Refusal | undefined>;
}

/** Takes one of today's searches before it is made. With a key, OpenAlex charges for each. */
export function claimSearch(ctx: Context): Promise<Refusal | undefined> {
  const { searchesPerDay } = ctx.settings.library;
  const spent = `Today's ${searchesPerDay} requests to the literature services are made. Wait, or raise library.searchesPerDay.`;
  return ctx.commit(claimDaily(ctx, "literature-searches", searchesPerDay, refusal(SERVICE_DOWN, spent)));
}

const complaint = z.union([
  z.object({ errMsg: z.string() }).transform(({ errMsg }) => errMsg),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/** A service's answer if it has this shape, whatever its status says. Another refusal's `details` are the status. */
export async function getJson<Schema extends z.ZodType>(
  ctx: Context,
  { label, url, key }: { label: string; url: URL; key?: string },
  schema: Schema,
): Promise<z.output<Schema> | Refusal> {
  const headers = { "user-agent": `${ROBOT_NAME}/1.0`, ...(key && { authorization: `Bearer ${key}` }) };
  let response: Response;
  let json: unknown;
  try {
    response = await ctx.ports.fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    json = jsonIn(await response.text());
  } catch (error) {
    return refusal(SERVICE_DOWN, `${label} could not be reached: ${messageOf(error).slice(0, 200)}`);
  }
  const { status } = response;
  if (status === 429) return refusal(SERVICE_DOWN, `The allowance at ${label} is used up for now.`);
  if (status >= 500 || status === 408) return refusal(SERVICE_DOWN, `${label} answered ${status}.`);
  const answer = response.ok ? schema.safeParse(json).data : undefined;
  const said = complaint.safeParse(json).data?.slice(0, 200);
  const fault = said ? `with an error: ${said}` : response.ok ? "without results." : `${status}.`;
  return answer ?? refusal(SERVICE_ERROR, `${label} answered ${fault}`, status);
}

/** A field that a record may lack or hold in another shape. One odd record must not cost the page. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null | undefined> =>
  schema.nullish().catch(null);

/** Titles and abstracts come with markup. */
export async function textReader(): Promise<(html: string) => string> {
  const { readHtml } = await import("../readers/html-text.ts");
  return (html) => readHtml(html.slice(0, MAX_ABSTRACT)).text.toWellFormed();
}

export const titleOf = (text: string): string => oneLine(text).replace(/\.$/, "").slice(0, 500).toWellFormed();

export const doiUrl = (doi: string): string => `https://doi.org/${encodeURIComponent(doi).replaceAll("%2F", "/")}`;

/** `cc by-nc` and `cc-by-nc` are both `CC BY-NC`. */
export function licenceOf(stated: string | null | undefined): string | null {
  const name = stated?.trim().slice(0, 60);
  return name ? (/^cc/i.test(name) ? name.toUpperCase().replace(/^CC-/, "CC ") : name) : null;
}
