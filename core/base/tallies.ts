import { and, eq, type SQL, sql } from "drizzle-orm";
import { tallies } from "../../d1/schema/desk.ts";
import { plus } from "../../d1/store.ts";
import type { Context, Precondition, Unconditional, Write } from "./context.ts";
import type { Refusal } from "./refusal.ts";
import { localTime } from "./time.ts";

export interface Tally {
  name: string;
  period: string;
}

const isTally = (tally: Tally) => and(eq(tallies.period, tally.period), eq(tallies.name, tally.name));

/** The owner's local day. */
export function today(ctx: Context): string {
  return localTime(ctx.now(), ctx.settings.timeZone).day;
}

export function addTo(ctx: Context, some: Tally | Tally[], amount: number): Unconditional {
  const rows = [some].flat().map((tally) => ({ ...tally, used: amount }));
  const set = { used: plus(tallies.used, amount) };
  return ctx.store.insert(tallies, rows, { key: [tallies.period, tallies.name], set });
}

export function hasRoom(
  ctx: Context,
  tally: Tally,
  amount: number | SQL,
  cap: number,
  otherwise: Refusal,
): Precondition {
  return {
    holds: sql`coalesce(${ctx.store.select(tallies, tallies.used, isTally(tally))}, 0) + ${amount} <= ${cap}`,
    otherwise,
  };
}

/** Takes one of today's `cap` places, or refuses the change that it is part of. */
export function claimDaily(ctx: Context, name: string, cap: number, otherwise: Refusal): Write {
  const tally = { name, period: today(ctx) };
  return [hasRoom(ctx, tally, 1, cap, otherwise), addTo(ctx, tally, 1)];
}

export async function usedOf(ctx: Context, tally: Tally): Promise<number> {
  return (await ctx.store.one(tallies, isTally(tally)))?.used ?? 0;
}
