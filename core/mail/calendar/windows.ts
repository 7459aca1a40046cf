import { after, localTime, MINUTE, within } from "../../base/time.ts";
import { isWorkingDay } from "./holidays.ts";

type SendWindow = { from: string; to: string; workingDaysOnly: boolean };
type Calendar = { timeZone: string; region: string; daysOff: string[] };

const QUARTER_HOUR = 15 * MINUTE;

/** The first moment from `now` on at which the window is open: `now` itself while it is. */
export function nextOpening(now: Date, window: SendWindow, calendar: Calendar): Date {
  if (window.from === window.to) throw new RangeError(`A window from ${window.from} to ${window.to} never opens.`);
  let time = now;
  while (!isOpen(time, window, calendar)) time = nextChance(time, window.from, calendar.timeZone);
  return time;
}

function isOpen(time: Date, window: SendWindow, { timeZone, region, daysOff }: Calendar): boolean {
  if (!within(time, window, timeZone)) return false;
  return !window.workingDaysOnly || isWorkingDay(localTime(time, timeZone).day, region, daysOff);
}

/** A window opens at its start, or on a quarter hour at which the day changes or the clocks jump into it. */
function nextChance(time: Date, from: string, timeZone: string): Date {
  const minute = after(time, -(time.getTime() % MINUTE));
  const toStart = sinceMidnight(from) - sinceMidnight(localTime(minute, timeZone).clock);
  const toQuarter = QUARTER_HOUR - (minute.getTime() % QUARTER_HOUR);
  return after(minute, toStart > 0 ? Math.min(toStart, toQuarter) : toQuarter);
}

function sinceMidnight(clock: string): number {
  const [hour = 0, minute = 0] = clock.split(":").map(Number);
  return (hour * 60 + minute) * MINUTE;
}
