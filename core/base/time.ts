import { Cron } from "croner";
import { memoized } from "./memoized.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function after(time: Date, ms: number): Date {
  return new Date(time.getTime() + ms);
}

const formatIn = memoized(
  1000,
  (timeZone) => new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" }),
);

/** The wall clock in a time zone, as `2027-01-31` and `08:05`. */
export function localTime(time: Date, timeZone: string): { day: string; clock: string } {
  const [day = "", clock = ""] = formatIn(timeZone).format(time).split(" ");
  return { day, clock };
}

/** The date so many days after one such as `2027-01-31`. */
export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
}

/** The next moment after `time` at which the local clock shows `clock`. */
export function nextLocal(time: Date, clock: string, timeZone: string): Date {
  const [hour, minute] = clock.split(":").map(Number);
  return new Cron(`${minute} ${hour} * * *`, { timezone: timeZone }).nextRun(time) ?? after(time, DAY);
}

/** The moment at which a local day, such as `2027-01-31`, begins. */
export function startOfDay(day: string, timeZone: string): Date {
  return new Cron(`${day}T00:00:00`, { timezone: timeZone }).getOnce() ?? new Date(day);
}

/** Whether the local clock is in `[from, to)`, which may span midnight. */
export function within(time: Date, span: { from: string; to: string }, timeZone: string): boolean {
  const { clock } = localTime(time, timeZone);
  return span.from <= span.to ? clock >= span.from && clock < span.to : clock >= span.from || clock < span.to;
}
