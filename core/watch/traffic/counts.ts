import type { z } from "zod";
import type { Ranking, TrafficDay } from "../../../d1/schema/watch.ts";
import type { Ports } from "../../base/ports.ts";
import { SECOND } from "../../base/time.ts";

/** Both days included. */
export interface Span {
  from: string;
  to: string;
}

export type CountedDay = Pick<TrafficDay, "day" | "visitors" | "views" | "top">;

/** Rows asked for in one ranking, over all its days. */
export const RANKING_ROWS = 5000;
const TOP_OF_A_DAY = 25;
/** An article that is not among them counts as unvisited on that day. */
export const TOP_PAGES = 100;
const MAX_NAME = 300;

export function rankingOn(
  day: string,
  rows: { day: string; name: string; count: number }[],
  top = TOP_OF_A_DAY,
): Ranking {
  return rows
    .filter((row) => row.day === day && row.name.length <= MAX_NAME)
    .sort((a, b) => b.count - a.count)
    .slice(0, top)
    .map(({ name, count }) => ({ name, count }));
}

/** Posts to a service. Any answer but a success of this shape throws. */
export async function postTo<Schema extends z.ZodType>(
  { fetch }: Ports,
  url: string,
  request: { json: object; bearer: string } | { form: URLSearchParams },
  schema: Schema,
): Promise<z.output<Schema>> {
  const content =
    "form" in request
      ? { body: request.form }
      : {
          body: JSON.stringify(request.json),
          headers: { authorization: `Bearer ${request.bearer}`, "content-type": "application/json" },
        };
  const response = await fetch(url, {
    method: "POST",
    ...content,
    redirect: "manual",
    signal: AbortSignal.timeout(30 * SECOND),
  });
  if (response.ok) return schema.parse(await response.json());
  const said = (await response.text()).slice(0, 200).replaceAll('"', "'");
  throw new Error(`${new URL(url).host} answered ${response.status}: ${said}`);
}
