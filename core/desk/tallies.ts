import { and, eq, sql } from "drizzle-orm";
import { tallies } from "../../d1/schema/desk.ts";
import { plus } from "../../d1/store.ts";
import type { Desk, Precondition, Write } from "./desk.ts";
import type { Refusal } from "./refusal.ts";
import { localTime } from "./time.ts";

export interface Tally {
  name: string;
  period: string;
}

const isTally = (tally: Tally) => and(eq(tallies.period, tally.period), eq(tallies.name, tally.name));

/** The owner's local day. */
export function today(desk: Desk): string {
  return localTime(desk.now(), desk.settings.timeZone).day;
}

export function addTo(desk: Desk, some: Tally | Tally[], amount: number): Write {
  const rows = [some].flat().map((tally) => ({ ...tally, used: amount }));
  const set = { used: plus(tallies.used, amount) };
  return desk.store.insert(tallies, rows, { key: [tallies.period, tallies.name], set });
}

export function hasRoom(desk: Desk, tally: Tally, amount: number, cap: number, otherwise: Refusal): Precondition {
  return {
    holds: sql`coalesce(${desk.store.select(tallies, tallies.used, isTally(tally))}, 0) + ${amount} <= ${cap}`,
    otherwise,
  };
}

/** Takes one of today's `cap` places, or refuses the change that it is part of. */
export function claimDaily(desk: Desk, name: string, cap: number, otherwise: Refusal): Write {
  const tally = { name, period: today(desk) };
  return [hasRoom(desk, tally, 1, cap, otherwise), addTo(desk, tally, 1)];
}

export async function usedOf(desk: Desk, tally: Tally): Promise<number> {
  return (await desk.store.one(tallies, isTally(tally)))?.used ?? 0;
}
