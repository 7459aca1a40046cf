import { and, eq, isNull, or, sql } from "drizzle-orm";
import { entries, type Feed, sources } from "../../d1/schema/corpus.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { listedFeeds, speaksFor } from "./feeds.ts";
import { hostOf } from "./web/public-address.ts";

declare module "../base/parts.ts" {
  interface Parts {
    /** Its writes are committed as these sources become listed, or cease to be. */
    listingListeners: (ctx: Context, ids: Set<string>, listed: boolean) => Promise<Write>;
  }
}

/** Gives a feed's or site's pages its trust, or takes that away. A page that was imported, or that another feed has, keeps its own. */
export async function passOnTrust(ctx: Context, feed: Feed, listed: boolean): Promise<Write> {
  const { store } = ctx;
  const { id, url, site } = sources;
  const isItsEntry = sql`${id} in ${store.select(entries, entries.sourceId, eq(entries.feedId, feed.id))}`;
  const where = and(
    eq(sources.listed, !listed),
    isNull(sources.lastImport),
    or(eq(site, hostOf(feed.url)), isItsEntry),
  );
  const [pages, all] = await Promise.all([store.pick(sources, { id, url }, { where }), listedFeeds(ctx)]);
  const ids = pages.map((page) => page.id);
  const leads = await store.pick(
    entries,
    { sourceId: entries.sourceId, feedId: entries.feedId, url: entries.url, fault: entries.fault },
    { where: among(entries.sourceId, ids) },
  );
  const entriesOf = Map.groupBy(leads, ({ sourceId }) => sourceId);
  const others = all.filter((other) => other.vouched && other.id !== feed.id);
  const changed = pages.flatMap((page) => {
    const has = (one: Feed) =>
      [undefined, ...(entriesOf.get(page.id) ?? [])].some((entry) => page.url && speaksFor(one, page.url, entry));
    return has(feed) && (listed || !others.some(has)) ? page.id : [];
  });
  if (changed.length === 0) return undefined;
  return [
    store.update(sources, { listed }, among(id, changed)),
    await Promise.all(ctx.parts("listingListeners").map((tell) => tell(ctx, new Set(changed), listed))),
  ];
}
