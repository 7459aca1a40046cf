import { gte } from "drizzle-orm";
import { type RANKINGS, type Ranking, type TrafficDay, trafficDays } from "../../d1/schema/watch.ts";
import type { Context } from "../base/context.ts";
import { today } from "../base/tallies.ts";
import { addDays } from "../base/time.ts";

const RECENT_DAYS = 30;
const INTERESTS = 20;

/** The rows of the last so many days before today. */
export function recentTraffic(ctx: Context, days = RECENT_DAYS): Promise<TrafficDay[]> {
  return ctx.store.all(trafficDays, { where: gte(trafficDays.day, addDays(today(ctx), -days)) });
}

/** One ranking, added up over these days. */
export function topOf(days: TrafficDay[], ranking: (typeof RANKINGS)[number]): Ranking {
  const byName = Map.groupBy(
    days.flatMap(({ top }) => top[ranking] ?? []),
    ({ name }) => name,
  );
  return [...byName]
    .map(([name, counts]) => ({ name, count: counts.reduce((sum, { count }) => sum + count, 0) }))
    .sort((a, b) => b.count - a.count);
}

/** What readers have searched for and read lately. Strangers typed the queries. */
export async function readersInterests(ctx: Context): Promise<{ queries: Ranking; pages: Ranking }> {
  const days = await recentTraffic(ctx);
  return { queries: topOf(days, "queries").slice(0, INTERESTS), pages: topOf(days, "pages").slice(0, INTERESTS) };
}
