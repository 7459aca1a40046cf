import { and, desc, eq, gt, isNotNull, isNull, not, or, type SQL, sql } from "drizzle-orm";
import { entries, type Feed, feeds, type Source, sources } from "../../d1/schema/corpus.ts";
import { among } from "../../d1/store.ts";
import type { Context, Unconditional, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { after, DAY } from "../base/time.ts";
import { plainUrl } from "../runs/gateway/given-urls.ts";
import type { SourceRecord } from "./readers/read-source.ts";

export type Entry = typeof entries.$inferSelect;

/** Where an entry's text is: still on the web, or stored. */
export type Place = { url: string } | { sourceId: string };

const SUMMARY_CHARACTERS = 300;
/** How long an entry is kept for a site that is down, from the first failed read. */
const PATIENCE_MS = 3 * DAY;

/** An entry is known by its address; one that is stored already, by its text. */
export function entryIdOf(where: Place): string {
  return idOf("e", "sourceId" in where ? where.sourceId : plainUrl(where.url));
}

export function addEntry(
  ctx: Context,
  record: SourceRecord,
  feedId: string | null,
  where: Place,
  fault: string | null = null,
): Write {
  return ctx.store.insert(entries, {
    ...("url" in where ? { url: plainUrl(where.url) } : where),
    id: entryIdOf(where),
    feedId,
    title: record.title.slice(0, 300),
    summary: record.text.slice(0, SUMMARY_CHARACTERS).toWellFormed(),
    published: record.published,
    state: "new",
    fault,
    createdAt: ctx.now(),
  });
}

/** Entries of a feed in the trash are neither offered nor trusted. */
export function fromListedFeed(ctx: Context): SQL | undefined {
  return or(
    isNull(entries.feedId),
    ctx.store.exists(feeds, and(eq(feeds.id, entries.feedId), isNull(feeds.trashedAt))),
  );
}

/** The newest entries that no run has dealt with. */
export function newEntries(ctx: Context, limit: number, except: string[] = []): Promise<Entry[]> {
  const where = and(eq(entries.state, "new"), not(among(entries.id, except)), fromListedFeed(ctx));
  return ctx.store.all(entries, { where, orderBy: desc(entries.seq), limit });
}

/** Those of these addresses under which one story follows another: a listed site's page, or that of a feed's entries. */
export async function changingPages(ctx: Context, urls: string[]): Promise<string[]> {
  const stored = ctx.store.select(entries, entries.sourceId, and(isNull(entries.url), isNotNull(entries.feedId)));
  const where = and(sql`${sources.id} in ${stored}`, among(sources.url, urls));
  const found = await ctx.store.pick(sources, { url: sources.url }, { where, groupBy: [sources.url] });
  return found.flatMap(({ url }) => url ?? []);
}

/** For each of these feeds, the fault of its newest entry that had one in the last week. */
export async function recentFaults(ctx: Context, feedIds: string[]): Promise<Map<string | null, string | null>> {
  const where = and(
    among(entries.feedId, feedIds),
    isNotNull(entries.fault),
    gt(entries.createdAt, after(ctx.now(), -7 * DAY)),
  );
  const { feedId, fault, createdAt } = entries;
  const found = await ctx.store.pick(entries, { feedId, fault }, { where, orderBy: createdAt });
  return new Map(found.map((entry) => [entry.feedId, entry.fault]));
}

export function passEntries(ctx: Context, ids: string[]): Unconditional {
  return ctx.store.update(entries, { state: "passed" }, and(among(entries.id, ids), eq(entries.state, "new")));
}

/** Keeps the entries at this address, or those of the site that is listed under it, from being passed over when the run ends. */
export function postponeEntries(ctx: Context, url: string, site: Feed | undefined): Write {
  const now = ctx.now();
  const failingSince = sql`coalesce(${entries.failingSince}, ${now.getTime()})`;
  const there = or(eq(entries.url, url), site && eq(entries.feedId, site.id));
  const where = and(there, eq(entries.state, "new"), gt(failingSince, after(now, -PATIENCE_MS).getTime()));
  return ctx.store.update(entries, { state: "postponed", failingSince }, where);
}

export function renewPostponedEntries(ctx: Context): Write {
  return ctx.store.update(entries, { state: "new" }, eq(entries.state, "postponed"));
}

export function coverEntries(ctx: Context, cited: Pick<Source, "id">[]): Write {
  return ctx.store.update(
    entries,
    { state: "covered" },
    among(
      entries.sourceId,
      cited.map(({ id }) => id),
    ),
  );
}
