import { and, eq, isNotNull, sql } from "drizzle-orm";
import { sources } from "../../../d1/schema/corpus.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { hits, searches } from "../../../d1/schema/literature.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { localTime } from "../../base/time.ts";
import { IS_OUT } from "../../corpus/citing.ts";
import type { PageDates } from "../../publish/snapshot-format.ts";
import { articlePath } from "../format/article-file.ts";
import { type Finder, lastSearchedBy } from "./coverage.ts";
import { IS_FROM_WEB } from "./page-watch.ts";

/** One in the trash counts too, since it did search until then. */
async function findersOf(ctx: Context): Promise<Finder[]> {
  const all = await ctx.store.all(searches, { where: isNotNull(searches.terms) });
  if (all.length === 0) return [];
  const { searchId, sourceId, state } = hits;
  const ids = all.map(({ id }) => id);
  const where = and(among(searchId, ids), among(state, ["added", "known"]));
  const kept = Map.groupBy(await ctx.store.pick(hits, { searchId, sourceId }, { where }), (hit) => hit.searchId);
  return all.map((search) => ({
    ...search,
    found: new Set(kept.get(search.id)?.flatMap((hit) => hit.sourceId ?? [])),
  }));
}

async function lastSeen(ctx: Context): Promise<Map<string, string>> {
  const seen = sql<string>`${sources.reread} ->> 'seen'`;
  const where = and(IS_FROM_WEB, rarely(isNotNull(sources.rereadAt)), isNotNull(seen));
  return new Map((await ctx.store.pick(sources, { id: sources.id, seen }, { where })).map((row) => [row.id, row.seen]));
}

/** For each article that has any: when its cited pages were last seen, and when a standing search last looked for it. */
export async function articleDates(ctx: Context): Promise<Map<string, PageDates>> {
  const [finders, seenAt] = await Promise.all([findersOf(ctx), lastSeen(ctx)]);
  if (finders.length + seenAt.size === 0) return new Map();
  const { slug, cites, createdAt } = articles;
  const [out, papers] = await Promise.all([
    ctx.store.pick(articles, { slug, cites, createdAt }, { where: IS_OUT }),
    finders.length > 0
      ? ctx.store.pick(sources, { id: sources.id, title: sources.title }, { where: eq(sources.kind, "paper") })
      : [],
  ]);
  const paperById = new Map(papers.map((paper) => [paper.id, paper]));
  const lastSearched = lastSearchedBy(finders);
  const dates = new Map<string, PageDates>();
  for (const article of out) {
    const cited = article.cites.flatMap((id) => paperById.get(id) ?? []);
    const searched =
      cited.length > 0 ? lastSearched(cited, localTime(article.createdAt, ctx.settings.timeZone).day) : undefined;
    const seen = article.cites.filter((id) => seenAt.has(id)).map((id) => [id, seenAt.get(id)]);
    if (searched || seen.length > 0)
      dates.set(articlePath(article.slug), { searched: searched?.toISOString(), seen: Object.fromEntries(seen) });
  }
  return dates;
}
