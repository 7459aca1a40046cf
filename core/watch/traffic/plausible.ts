import { z } from "zod";
import type { Ports } from "../../base/ports.ts";
import type { PlausibleAccount } from "./accounts.ts";
import { type CountedDay, postTo, RANKING_ROWS, rankingOn, type Span, TOP_PAGES } from "./counts.ts";

// Both arrays are in the order of the request.
const reply = z.object({ results: z.array(z.object({ dimensions: z.array(z.string()), metrics: z.array(z.int()) })) });

const NO_REFERRER = "Direct / None";

/** Visitors, page views, top pages and referrers, for those days on which Plausible has data. */
export async function countedByPlausible(
  ports: Ports,
  account: PlausibleAccount,
  { from, to }: Span,
): Promise<CountedDay[]> {
  async function query(metrics: string[], ...dimensions: string[]) {
    const json = {
      site_id: account.site,
      date_range: [from, to],
      metrics,
      dimensions: ["time:day", ...dimensions],
      order_by: [["visitors", "desc"]],
      pagination: { limit: RANKING_ROWS },
    };
    const { results } = await postTo(
      ports,
      new URL("/api/v2/query", account.server).href,
      { json, bearer: account.apiKey },
      reply,
    );
    return results.map(({ dimensions: [day = "", name = ""], metrics: [count = 0, views = 0] }) => ({
      day,
      name,
      count,
      views,
    }));
  }
  const totals = await query(["visitors", "pageviews"]);
  const pages = await query(["visitors"], "event:page");
  const referrers = (await query(["visitors"], "visit:referrer")).filter(({ name }) => name !== NO_REFERRER);
  return totals.map(({ day, count, views }) => ({
    day,
    visitors: count,
    views,
    top: { pages: rankingOn(day, pages, TOP_PAGES), referrers: rankingOn(day, referrers) },
  }));
}
