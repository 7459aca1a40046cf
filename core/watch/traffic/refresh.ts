import { and, eq, gte, lte } from "drizzle-orm";
import { articles } from "../../../d1/schema/editorial.ts";
import { trafficDays } from "../../../d1/schema/watch.ts";
import type { Context } from "../../base/context.ts";
import { today } from "../../base/tallies.ts";
import { addDays, after, DAY } from "../../base/time.ts";
import { briefOf } from "../../editorial/tools.ts";
import type { Probe } from "../../runs/playbooks/probe.ts";
import { isUnseen, markSeen, workOf } from "../../suggestions/rounds.ts";
import { fullInbox } from "../../suggestions/tool.ts";
import { type Counts, countedArticles, withArticles } from "./demand.ts";

/** Whole weeks, since weekdays differ. */
const DAYS = 14;
/** Below these a change is as likely to be chance. */
const AT_LEAST = { visits: 30, impressions: 200 };
const FALLEN_TO = 2 / 3;
const FEW_CLICKS = 0.02;

/** Why an article deserves a look, and about how many readers are at stake. Undefined if it does not. */
export function signalOf({
  visits,
  visitsBefore,
  impressions,
  clicks,
}: Counts): { signal: string; readers: number } | undefined {
  const before = visitsBefore ?? 0;
  if (before >= AT_LEAST.visits && visits <= before * FALLEN_TO)
    return { signal: "falling visits", readers: before - visits };
  if (impressions < AT_LEAST.impressions) return undefined;
  const signal = clicks < impressions * FEW_CLICKS ? "often found, seldom opened" : "in demand";
  return { signal, readers: impressions * FEW_CLICKS };
}

/** The first weeks of any article bring a rise and a fall. */
const isSettled = (ctx: Context) =>
  and(eq(articles.state, "live"), lte(articles.publishedAt, after(ctx.now(), -DAYS * DAY)));

export const articlesToRefresh: Probe = {
  name: "articles-to-refresh",
  summary: "The live articles whose visits fall or that searches often show, with counts alone. `revisit` applies.",
  reach: "none",
  hasWork: (ctx) => [ctx.store.exists(trafficDays, gte(trafficDays.day, addDays(today(ctx), -DAYS)))],
  async find(ctx, _run, playbook) {
    const counted = await countedArticles(ctx, DAYS, and(isSettled(ctx), isUnseen(ctx, playbook, articles.id)));
    const chosen = counted
      .filter(({ counts }) => signalOf(counts))
      .sort((a, b) => (signalOf(b.counts)?.readers ?? 0) - (signalOf(a.counts)?.readers ?? 0))
      .slice(0, playbook.revisit.perRun);
    if (chosen.length === 0) return undefined;
    const shown = (await withArticles(ctx, chosen)).map((one) => ({
      ...briefOf(one),
      signal: signalOf(one.counts)?.signal,
      ...one.counts,
    }));
    const { language, site } = ctx.settings;
    const work = { language, categories: site.categories, countedDays: DAYS, articles: shown };
    const ids = shown.map(({ id }) => id);
    return (await fullInbox(ctx, playbook.name)) ?? workOf(work, ids);
  },
  settle: async (ctx, ids, playbook) => markSeen(ctx, playbook.name, ids),
};
