import { z } from "zod";
import { Faults } from "./faults.ts";

interface PlausibleVisit {
  site: string;
  day: string;
  page: string;
  referrer?: string;
  visitors: number;
}

export interface PlausibleStandIn {
  fetch(request: Request): Promise<Response>;
  visits: PlausibleVisit[];
  faults: Faults<"server-error">;
}

const DIMENSIONS = {
  "time:day": ({ day }: PlausibleVisit) => day,
  "event:page": ({ page }: PlausibleVisit) => page,
  "visit:referrer": ({ referrer }: PlausibleVisit) => referrer ?? "Direct / None",
};

const query = z.strictObject({
  site_id: z.string(),
  date_range: z.tuple([z.iso.date(), z.iso.date()]),
  metrics: z.array(z.enum(["visitors", "pageviews"])).min(1),
  dimensions: z.array(z.enum(["time:day", "event:page", "visit:referrer"])).default([]),
  order_by: z.array(z.tuple([z.literal("visitors"), z.literal("desc")])).optional(),
  pagination: z.strictObject({ limit: z.int().min(1).default(10_000) }).prefault({}),
});

/** `POST /api/v2/query` of the Stats API. One key reads all these sites, as a team's does. Each visitor views one page. */
export function plausibleStandIn({ apiKey }: { apiKey: string }): PlausibleStandIn {
  const visits: PlausibleVisit[] = [];
  const faults = new Faults<"server-error">();
  const failure = (status: number, error: string) => Response.json({ error }, { status });

  async function fetch(request: Request): Promise<Response> {
    if (request.method !== "POST" || new URL(request.url).pathname !== "/api/v2/query")
      return failure(404, "Not found");
    if (faults.take(request)) return failure(500, "Internal server error");
    if (request.headers.get("authorization") !== `Bearer ${apiKey}`) return failure(401, "Invalid API key or site ID.");
    const { data, error } = query.safeParse(await request.json());
    if (error) return failure(400, z.prettifyError(error));
    const [from, to] = data.date_range;
    const asked = visits.filter(({ site, day }) => site === data.site_id && day >= from && day <= to);
    const groups = Map.groupBy(asked, (visit) =>
      JSON.stringify(data.dimensions.map((name) => DIMENSIONS[name](visit))),
    );
    const results = [...groups]
      .map(([key, some]) => ({ key, total: some.reduce((sum, { visitors }) => sum + visitors, 0) }))
      .sort((a, b) => b.total - a.total)
      .slice(0, data.pagination.limit)
      .map(({ key, total }) => ({ dimensions: JSON.parse(key), metrics: data.metrics.map(() => total) }));
    return Response.json({ results, meta: {}, query: data });
  }

  return { fetch, visits, faults };
}
