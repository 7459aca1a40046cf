import { and } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../../d1/schema/editorial.ts";
import type { TrafficDay } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import { type Addressing, pathsBehind } from "../../base/addresses.ts";
import type { Context } from "../../base/context.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { isLive } from "../../editorial/articles.ts";
import { articlePath } from "../../editorial/format/article-file.ts";
import { type LiveArticle, liveOnes } from "../../editorial/live.ts";
import { addressingOf } from "../../publish/inventory.ts";
import { recentTraffic } from "../../publish/readers.ts";

export const articleCounts = z.object({
  visits: z.int(),
  visitsBefore: z.int().nullable().describe("In as many days before those. Null if too many of the days are unknown"),
  impressions: z.int().describe("How often a search showed it"),
  clicks: z.int(),
});
export type Counts = z.infer<typeof articleCounts>;

type Day = Pick<TrafficDay, "service" | "day" | "top">;

/** Two periods can be compared if neither lacks more than this share of its days. */
const MISSING_DAYS = 0.2;

/** The counts of the days from `from` on, by the path at which a page is stored. The rows may go back as far again. */
export function countsByPath(rows: Day[], from: string, days: number, site: Addressing): Map<string, Counts> {
  const counted = rows.filter(({ service }) => service !== "search-console");
  const recent = counted.filter(({ day }) => day >= from).length;
  const isComparable = Math.min(recent, counted.length - recent) >= days * (1 - MISSING_DAYS);
  const all = new Map<string, Counts>();
  function add(field: keyof Counts, ranking: Day["top"]["pages"] = []): void {
    for (const { name, count } of ranking) {
      const address = (URL.parse(name)?.pathname ?? name).replace(/\/?$/, "/");
      for (const path of pathsBehind(site, address)) {
        const counts = all.get(path) ?? { visits: 0, visitsBefore: isComparable ? 0 : null, impressions: 0, clicks: 0 };
        all.set(path, { ...counts, [field]: (counts[field] ?? 0) + count });
      }
    }
  }
  for (const { day, top } of rows) {
    if (day < from && isComparable) add("visitsBefore", top.pages);
    if (day < from) continue;
    add("visits", top.pages);
    add("impressions", top.impressions);
    add("clicks", top.clicks);
  }
  return all;
}

export interface Counted {
  id: string;
  counts: Counts;
}

const STORED = /^\/articles\/([^/]+)\/$/;

/** The live articles that were visited or found in so many days, or as many before. No stranger's words are in this. */
export async function countedArticles(ctx: Context, days: number, where = isLive(ctx)): Promise<Counted[]> {
  const [rows, site] = await Promise.all([recentTraffic(ctx, 2 * days), addressingOf(ctx)]);
  const byPath = countsByPath(rows, addDays(today(ctx), -days), days, site);
  const slugs = [...byPath.keys()].flatMap((path) => STORED.exec(path)?.[1] ?? []);
  const { id, slug } = articles;
  const found = await ctx.store.pick(articles, { id, slug }, { where: and(among(slug, slugs), where) });
  return found.flatMap((row) => {
    const counts = byPath.get(articlePath(row.slug));
    return counts ? { id: row.id, counts } : [];
  });
}

/** These articles as the site shows them, in the same order. */
export async function withArticles(ctx: Context, some: Counted[]): Promise<(LiveArticle & Counted)[]> {
  const ids = some.map(({ id }) => id);
  const live = await liveOnes(ctx, await ctx.store.all(articles, { where: among(articles.id, ids) }));
  return some.flatMap((one) => live.filter(({ row }) => row.id === one.id).map((found) => ({ ...found, ...one })));
}
