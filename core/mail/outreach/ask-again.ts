// A reply ends outreach. The exception is one mail, on the day for which they have asked.
import { and, eq, isNotNull, lte, type SQL } from "drizzle-orm";
import { contacts } from "../../../d1/schema/directory.ts";
import { type Thread, threads } from "../../../d1/schema/mail.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { contactIdOf } from "../../directory/contacts.ts";
import { recallOutreach } from "../outbound/recall.ts";

const FURTHEST_DAYS = 730;

/** Whether this is a real day, after today and at most two years away. */
export function isDayAhead(day: string, now: string): boolean {
  const isReal = /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(Date.parse(day)) && addDays(day, 0) === day;
  return isReal && day > now && day <= addDays(now, FURTHEST_DAYS);
}

export function hasAskedForToday(ctx: Context, thread: Thread | undefined): boolean {
  return Boolean(thread?.askAgainOn && thread.askAgainOn <= today(ctx));
}

/** The same, for a query on contacts. */
export async function contactHasAskedForToday(ctx: Context): Promise<SQL> {
  const where = lte(threads.askAgainOn, today(ctx));
  const asked = await ctx.store.pick(threads, { address: threads.address }, { where: rarely(where) });
  const ids = asked.map(({ address }) => contactIdOf(ctx, address));
  return rarely(among(contacts.id, ids));
}

export function askAgainOn(ctx: Context, { id, address }: Thread, day: string): Unconditional {
  return [recallOutreach(ctx, address), ctx.store.update(threads, { askAgainOn: day }, eq(threads.id, id))];
}

export function dropAskingAgain(ctx: Context, address: string): Unconditional {
  return ctx.store.update(
    threads,
    { askAgainOn: null },
    and(eq(threads.address, address), isNotNull(threads.askAgainOn)),
  );
}
