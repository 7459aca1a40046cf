import { listingsOf, pagesOf, type Requests } from "./history/requests.ts";
import { deskWithHistory, MONTH, READS_MORE, THREE_YEARS } from "./history/survey.ts";
import type { Measurement } from "./support/measurement.ts";
import { inTurns, timed } from "./support/timing.ts";

const ROUNDS = 5;

interface Times {
  name: string;
  short: number;
  long: number;
}

async function visited(requests: Requests): Promise<Map<string, () => Promise<unknown>>> {
  const all = new Map<string, () => Promise<unknown>>();
  for (const [name, ask] of requests) {
    await ask();
    all.set(name, ask);
  }
  return all;
}

async function timesOf(onShort: Requests, onLong: Requests): Promise<Times[]> {
  const [short, long] = [await visited(onShort), await visited(onLong)];
  const times: Times[] = [];
  for (const [name, ask] of long) {
    const same = short.get(name);
    if (same && !READS_MORE.includes(name))
      times.push({ name, ...(await inTurns(ROUNDS, { short: () => timed(same), long: () => timed(ask) })) });
  }
  return times.sort((a, b) => b.long - a.long);
}

function summary(things: string, times: Times[], atMost: number): Measurement[] {
  const sum = (side: "short" | "long") => times.reduce((all, one) => all + one[side], 0);
  const [slowest] = times;
  return [
    {
      what: `The mean of ${times.length} ${things}, with 3 years of history`,
      ours: sum("long") / times.length,
      unit: "ms",
      baseline: { what: "1 month", value: sum("short") / times.length },
      atMost: 1.5,
    },
    { what: `The slowest of them, \`${slowest?.name}\``, ours: slowest?.long ?? Number.NaN, unit: "ms", atMost },
  ];
}

/** The time of every page and listing, on two desks that differ only in the length of their history. */
export async function measure(): Promise<Measurement[]> {
  await using short = await deskWithHistory(MONTH);
  await using long = await deskWithHistory(THREE_YEARS);
  return [
    ...summary("cockpit pages", await timesOf(pagesOf(short), pagesOf(long)), 50),
    ...summary("listing operations", await timesOf(listingsOf(short), listingsOf(long)), 200),
  ];
}
