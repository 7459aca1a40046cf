import { z } from "zod";
import type { Ports } from "../../base/ports.ts";
import type { CloudflareAccount } from "./accounts.ts";
import { type CountedDay, postTo, RANKING_ROWS, rankingOn, type Span, TOP_PAGES } from "./counts.ts";

const GRAPHQL = "https://api.cloudflare.com/client/v4/graphql";

const group = z.object({
  count: z.number(),
  sum: z.object({ visits: z.number() }),
  dimensions: z.record(z.string(), z.string()),
});
const reply = z.object({
  data: z.object({ viewer: z.object({ accounts: z.array(z.object({ groups: z.array(group) })) }) }).nullish(),
  errors: z.array(z.object({ message: z.string() })).nullish(),
});

const queryBy = (dimension: string) => `query ($accountId: String!, $siteTag: String!, $from: Date!, $to: Date!) {
  viewer { accounts(filter: { accountTag: $accountId }) {
    groups: rumPageloadEventsAdaptiveGroups(
      limit: ${RANKING_ROWS}, orderBy: [count_DESC], filter: { siteTag: $siteTag, date_geq: $from, date_leq: $to }
    ) { count sum { visits } dimensions { date ${dimension} } }
  } }
}`;

/** Visits, page views, top pages and referring hosts from Cloudflare Web Analytics, by days in UTC. */
export async function countedByCloudflare(
  ports: Ports,
  { accountId, siteTag, apiToken }: CloudflareAccount,
  span: Span,
): Promise<CountedDay[]> {
  async function query(dimension = "") {
    const json = { query: queryBy(dimension), variables: { accountId, siteTag, ...span } };
    const { data, errors } = await postTo(ports, GRAPHQL, { json, bearer: apiToken }, reply);
    const groups = data?.viewer.accounts[0]?.groups;
    // GraphQL reports a refusal with status 200.
    if (!groups || errors?.length)
      throw new Error(`Cloudflare Web Analytics answered: ${errors?.[0]?.message.slice(0, 200) ?? "no such account"}`);
    return groups.map(({ count, sum, dimensions }) => ({
      day: dimensions.date ?? "",
      name: dimensions[dimension] ?? "",
      views: Math.round(count),
      visits: Math.round(sum.visits),
    }));
  }
  const totals = await query();
  const pages = (await query("requestPath")).map((row) => ({ ...row, count: row.views }));
  // A view that follows a link within the site is no visit.
  const referrers = (await query("refererHost")).flatMap((row) =>
    row.name && row.visits > 0 ? { ...row, count: row.visits } : [],
  );
  return totals.map(({ day, visits, views }) => ({
    day,
    visitors: visits,
    views,
    top: { pages: rankingOn(day, pages, TOP_PAGES), referrers: rankingOn(day, referrers) },
  }));
}
