import { DAY, HOUR } from "../../core/base/time.ts";
import { SAMPLE_FEED } from "../../local/sample/sample.ts";
import { type Usage, usageDuring } from "../../local/usage.ts";
import { type BenchDesk, type BenchDeskOptions, comeToRest, openBenchDesk } from "../support/desk.ts";
import { addHistory } from "./add-history.ts";
import { listingsOf, pagesOf, type Requests } from "./requests.ts";

export const [MONTH, THREE_YEARS] = [31, 1096];

/** A Sunday, so that the day holds the weekly summary and ends in the planner's Monday. */
const START = new Date("2027-02-07T07:20:00Z");

/** Once a week, the planner compares all papers with all articles, and the summary's funnel covers 90 days. */
export const READS_MORE = ["task planner", "task weekly-summary"];

/** The invocations that each thing took. */
type Survey = Record<"pages" | "listings" | "day", Map<string, Usage[]>>;

/** Rows read for one thing on two desks. */
export interface Growth {
  name: string;
  short: number;
  long: number;
  /** The statement that grew most. */
  worst: string;
}

/** A desk that has written three articles, after so many days of history. A backup and a release are there to read everything. */
export async function deskWithHistory(days: number, options: BenchDeskOptions = {}): Promise<BenchDesk> {
  const desk = await openBenchDesk({ ...options, at: START });
  for (const name of ["publisher", "backup"]) await desk.token.call("switch_off", { name });
  await desk.token.call("feed_add", { url: SAMPLE_FEED });
  await desk.token.call("task_run", { task: "content-engine" });
  await comeToRest(desk);
  await addHistory(desk, days);
  return desk;
}

async function usageOfEach({ stack }: BenchDesk, requests: Requests): Promise<Map<string, Usage[]>> {
  const usage = new Map<string, Usage[]>();
  for (const [name, request] of requests) usage.set(name, await usageDuring(stack.runtime.fetch, request));
  return usage;
}

async function passDay(desk: BenchDesk, ticks: number): Promise<void> {
  for (let tick = 1; tick <= ticks; tick++) {
    await desk.stack.control({ clockOffsetMs: START.getTime() + (tick * (DAY + 2 * HOUR)) / ticks - Date.now() });
    await desk.stack.tick();
    await comeToRest(desk);
  }
}

async function readingOn(desk: BenchDesk): Promise<Omit<Survey, "day">> {
  return { pages: await usageOfEach(desk, pagesOf(desk)), listings: await usageOfEach(desk, listingsOf(desk)) };
}

async function dayOn(desk: BenchDesk, ticks: number): Promise<Survey["day"]> {
  const usage = await usageDuring(desk.stack.runtime.fetch, () => passDay(desk, ticks));
  return Map.groupBy(usage, ({ invocation }) => invocation);
}

/**
 * What every page, every listing and a day without news use with a month's history and with three years', the day in so many ticks.
 * Pages and listings are asked of one desk as its history grows, so that nothing else differs.
 */
export async function surveys(ticks: number, open = deskWithHistory): Promise<{ short: Survey; long: Survey }> {
  await using desk = await open(MONTH);
  const short = await readingOn(desk);
  await addHistory(desk, THREE_YEARS);
  const long = { ...(await readingOn(desk)), day: await dayOn(desk, ticks) };
  // A day changes a desk, so the month's day needs one of its own.
  await using other = await open(MONTH);
  return { short: { ...short, day: await dayOn(other, ticks) }, long };
}

function rowsByStatement(invocations: Usage[]): Map<string, number> {
  const rows = new Map<string, number>();
  for (const [statement, count] of invocations.flatMap(({ rowsRead }) => Object.entries(rowsRead)))
    rows.set(statement, (rows.get(statement) ?? 0) + count);
  return rows;
}

/** Each thing that both desks have, the one that grew most first. */
export function growthBetween(short: Map<string, Usage[]>, long: Map<string, Usage[]>): Growth[] {
  const sum = (rows: Map<string, number>) => rows.values().reduce((all, count) => all + count, 0);
  const growths = [...long].flatMap(([name, invocations]) => {
    if (!short.has(name)) return [];
    const [before, after] = [rowsByStatement(short.get(name) ?? []), rowsByStatement(invocations)];
    const grown = (statement: string) => (after.get(statement) ?? 0) - (before.get(statement) ?? 0);
    const [worst = ""] = [...after.keys()].sort((a, b) => grown(b) - grown(a));
    return [{ name, short: sum(before), long: sum(after), worst }];
  });
  return growths.sort((a, b) => (b.long + 1) / (b.short + 1) - (a.long + 1) / (a.short + 1));
}
