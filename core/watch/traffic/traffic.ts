import { and, between, desc, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { type TrafficDay, trafficDays } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { scrubbed } from "../../base/log.ts";
import { operation } from "../../base/operation.ts";
import { anEarlierDay, aPeriod, periodOf } from "../../base/period.ts";
import { messageOf, refused } from "../../base/refusal.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { besideWeb } from "../../base/tools.ts";
import { briefOf } from "../../editorial/tools.ts";
import { topOf } from "../../publish/readers.ts";
import { IDLE, type Task } from "../../runs/task.ts";
import { CODE_LIMITS } from "../watcher.ts";
import { trafficAccountOf } from "./accounts.ts";
import type { CountedDay, Span } from "./counts.ts";
import { articleCounts, countedArticles, withArticles } from "./demand.ts";
import { countedByPlausible } from "./plausible.ts";
import { countedByGoogle } from "./search-console.ts";
import { countedByCloudflare } from "./web-analytics.ts";

/** The services revise their newest days. */
const REFETCHED_DAYS = 7;
const FIRST_DAYS = 30;
const SHOWN = 25;
/** The services that count visitors. A day has the figures of one of them. */
const COUNTERS = ["plausible", "cloudflare"];

/** Stores a service's whole days since its last row, and the week before that again. Gives the fault, if there was one. */
async function fetchDays(
  ctx: Context,
  service: TrafficDay["service"],
  count: (span: Span) => Promise<CountedDay[]>,
): Promise<string | undefined> {
  const last = await ctx.store.one(trafficDays, eq(trafficDays.service, service), desc(trafficDays.day));
  const earliest = addDays(today(ctx), -FIRST_DAYS);
  const again = last ? addDays(last.day, -REFETCHED_DAYS) : earliest;
  const days = await count({ from: again > earliest ? again : earliest, to: addDays(today(ctx), -1) }).catch(messageOf);
  if (typeof days === "string") return days;
  const key = [trafficDays.day, trafficDays.service];
  const byOtherCounter = and(
    among(trafficDays.service, COUNTERS),
    ne(trafficDays.service, service),
    among(
      trafficDays.day,
      days.map(({ day }) => day),
    ),
  );
  const no = await ctx.commit(
    COUNTERS.includes(service) && ctx.store.delete(trafficDays, byOtherCounter),
    days.map(({ day, ...counts }) => {
      const set = { ...counts, fetchedAt: ctx.now() };
      return ctx.store.insert(trafficDays, { service, day, ...set }, { key, set });
    }),
  );
  return no?.message;
}

/** For each service that is set up, its fault or undefined. */
async function fetchAll(ctx: Context): Promise<(string | undefined)[]> {
  const account = trafficAccountOf(ctx);
  if (refused(account)) return [account.message];
  const { plausible, cloudflare, searchConsole } = account;
  return Promise.all([
    ...(plausible ? [fetchDays(ctx, "plausible", (span) => countedByPlausible(ctx.ports, plausible, span))] : []),
    ...(cloudflare ? [fetchDays(ctx, "cloudflare", (span) => countedByCloudflare(ctx.ports, cloudflare, span))] : []),
    ...(searchConsole
      ? [fetchDays(ctx, "search-console", (span) => countedByGoogle(ctx.ports, searchConsole, span))]
      : []),
  ]);
}

export const traffic: Task = {
  name: "traffic",
  summary: {
    en: "Fetches visitors from Plausible or Cloudflare and searches from Google Search Console, recent days again.",
    de: "Holt Besucherzahlen von Plausible oder Cloudflare und Suchanfragen aus der Google Search Console, die der letzten Tage erneut.",
  },
  schedule: "30 6 * * *",
  limits: CODE_LIMITS,
  async execute(ctx) {
    const results = await fetchAll(ctx);
    if (results.length === 0) return { ...IDLE, summary: "No service is set up." };
    const cause = results.filter(Boolean).join(" ");
    return cause
      ? { state: "failed", code: "TRAFFIC_UNAVAILABLE", summary: scrubbed(cause), transient: true }
      : { state: "done", summary: "The recent days are fetched." };
  },
};

const count = z.int().nullable();
const ranking = z.array(z.object({ name: z.string(), count: z.int() }));

export const showTraffic = operation({
  name: "traffic_show",
  summary:
    "Show visitors and searches by day, with top pages, referrers and queries. Null is a day without figures, not zero.",
  callers: ["operator"],
  reads: true,
  input: aPeriod,
  output: z.object({
    days: z.array(z.object({ day: z.string(), visitors: count, views: count, clicks: count, impressions: count })),
    pages: ranking,
    referrers: ranking,
    queries: ranking,
    earlier: anEarlierDay,
  }),
  async run(ctx, input) {
    const oldest = await ctx.store.one(trafficDays, undefined, trafficDays.day);
    const { first, last, dates, earlier } = periodOf(input, addDays(today(ctx), -1), oldest?.day);
    const rows = await ctx.store.all(trafficDays, { where: between(trafficDays.day, first, last) });
    const byKey = new Map(rows.map((row) => [`${row.service} ${row.day}`, row]));
    return {
      days: dates.map((day) => {
        const { visitors = null, views = null } = byKey.get(`plausible ${day}`) ?? byKey.get(`cloudflare ${day}`) ?? {};
        const { visitors: clicks = null, views: impressions = null } = byKey.get(`search-console ${day}`) ?? {};
        return { day, visitors, views, clicks, impressions };
      }),
      pages: topOf(rows, "pages").slice(0, SHOWN),
      referrers: topOf(rows, "referrers").slice(0, SHOWN),
      queries: topOf(rows, "queries").slice(0, SHOWN),
      earlier,
    };
  },
});

export const trafficTool = operation({
  name: showTraffic.name,
  summary:
    "Show the visits and search impressions of the most read live articles. Where the playbook has no web, also the visitors " +
    "by day, with top pages, referrers and queries.",
  callers: ["agent"],
  reach: "none",
  reads: true,
  input: aPeriod.pick({ days: true }),
  output: showTraffic.output
    .omit({ earlier: true })
    .partial()
    .extend({
      articles: z.array(articleCounts.extend({ id: z.string(), title: z.string(), published: z.string() })),
    }),
  async run(ctx, input) {
    const counted = (await countedArticles(ctx, input.days)).sort(
      (a, b) => b.counts.visits - a.counts.visits || b.counts.impressions - a.counts.impressions,
    );
    const shown = await withArticles(ctx, counted.slice(0, 2 * SHOWN));
    const articles = shown.map((one) => ({ ...briefOf(one), ...one.counts }));
    const rest = besideWeb(ctx) ? {} : await showTraffic.run(ctx, input);
    return refused(rest) ? rest : { ...rest, articles };
  },
});
