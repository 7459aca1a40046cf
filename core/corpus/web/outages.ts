import { eq, sql } from "drizzle-orm";
import { outages } from "../../../d1/schema/playbooks.ts";
import { among } from "../../../d1/store.ts";
import { runOf } from "../../base/actor.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import type { Refusal } from "../../base/refusal.ts";
import { today } from "../../base/tallies.ts";
import { plainUrl } from "../../runs/gateway/given-urls.ts";

const idOfAddress = (url: string) => idOf("u", plainUrl(url));

/** What a refused fetch shows to be wrong with a site; undefined if the site is there, and only will not have us. */
export function failureOf({ code, details }: Refusal): string | undefined {
  if (code === "UNREACHABLE") return "The host did not answer.";
  const status = code === "HTTP_ERROR" ? Number(details) : 0;
  return status === 404 || status === 410 || status >= 500 ? `It answered ${status}.` : undefined;
}

/** Records how a run's fetch went. Any sign of life ends an outage. */
export function recordFetch(ctx: Context, url: string, failure?: string): Unconditional {
  const id = idOfAddress(url);
  if (!failure) return ctx.store.delete(outages, eq(outages.id, id));
  const last = { failure, lastOn: today(ctx), runId: runOf(ctx.actor).id };
  const set = { ...last, days: sql`${outages.days} + (${outages.lastOn} != ${last.lastOn})` };
  return ctx.store.insert(outages, { id, since: last.lastOn, days: 1, ...last }, { key: [outages.id], set });
}

/** The outage at an address, if this run has met it. Another that has done so today may have taken its place in the row. */
export async function outageSeen(
  ctx: Context,
  url: string,
): Promise<{ url: string; failure: string; since: string; days: number } | undefined> {
  const row = await ctx.store.one(outages, eq(outages.id, idOfAddress(url)));
  if (row && (row.runId === runOf(ctx.actor).id || row.lastOn === today(ctx)))
    return { url: plainUrl(url), failure: row.failure, since: row.since, days: row.days };
}

/** Those of these addresses whose last fetch failed. */
export async function outagesAt(ctx: Context, urls: string[]): Promise<Map<string, { since: string }>> {
  const rows = await ctx.store.all(outages, { where: among(outages.id, urls.map(idOfAddress)) });
  return new Map(urls.flatMap((url) => rows.filter(({ id }) => id === idOfAddress(url)).map((row) => [url, row])));
}
