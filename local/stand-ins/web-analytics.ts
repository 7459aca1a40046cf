import { z } from "zod";

interface PageLoads {
  siteTag: string;
  date: string;
  requestPath: string;
  /** Empty for a direct visit. */
  refererHost: string;
  count: number;
  visits: number;
}

export interface WebAnalyticsStandIn {
  fetch(request: Request): Promise<Response>;
  loads: PageLoads[];
}

const asked = z.object({
  query: z.string().regex(/groups: rumPageloadEventsAdaptiveGroups/),
  variables: z.object({ siteTag: z.string(), from: z.iso.date(), to: z.iso.date() }),
});
const dimensions = z.array(z.enum(["date", "requestPath", "refererHost"]));

/** Of Cloudflare's GraphQL API, the one query that `traffic` makes. It refuses with status 200, as GraphQL does. */
export function webAnalyticsStandIn({ apiToken }: { apiToken: string }): WebAnalyticsStandIn {
  const loads: PageLoads[] = [];
  async function fetch(request: Request): Promise<Response> {
    if (request.headers.get("authorization") !== `Bearer ${apiToken}`)
      return Response.json({ data: null, errors: [{ message: "not authorized for that account" }] });
    const { query, variables } = asked.parse(await request.json());
    const names = dimensions.parse(/dimensions \{([^}]*)\}/.exec(query)?.[1]?.trim().split(" "));
    const { siteTag, from, to } = variables;
    const matching = loads.filter((load) => load.siteTag === siteTag && load.date >= from && load.date <= to);
    const keyOf = (load: PageLoads) => JSON.stringify(Object.fromEntries(names.map((name) => [name, load[name]])));
    const groups = [...Map.groupBy(matching, keyOf)].map(([key, some]) => {
      const total = (field: "count" | "visits") => some.reduce((sum, load) => sum + load[field], 0);
      return { count: total("count"), sum: { visits: total("visits") }, dimensions: JSON.parse(key) };
    });
    return Response.json({ data: { viewer: { accounts: [{ groups }] } }, errors: null });
  }
  return { fetch, loads };
}
