import cronstrue from "cronstrue";
import { z } from "zod";
import { type Refusal, refusal } from "../base/refusal.ts";
import { aClock } from "../base/settings/operator.ts";
import { HOUR } from "../base/time.ts";
import { isSchedule, slotsBetween } from "./slots.ts";

/** In the order of cron's numbers from 1, where 0 is Sunday too. */
const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] as const;
const INTERVALS = [
  "12 hours",
  "6 hours",
  "4 hours",
  "3 hours",
  "2 hours",
  "hour",
  "30 minutes",
  "15 minutes",
  "10 minutes",
  "5 minutes",
] as const;
const MOST_IN_AN_HOUR = 12;

/** A schedule as a person says it. */
export const spokenSchedule = z.object({
  every: z
    .enum(["never", "day", "month", ...INTERVALS, "cron"])
    .describe("How often. With never it runs only on demand"),
  at: aClock.optional().describe("The time of day, or of the day's first run"),
  until: aClock.optional().describe("For several runs a day: when they end. Default: midnight"),
  days: z.array(z.enum(DAYS)).max(7).default([]).describe("Only on these days. Default: on all"),
  dayOfMonth: z.int().min(1).max(28).optional().describe("For once a month"),
  cron: z.string().trim().max(100).optional().describe("For any other schedule: five cron fields"),
});
export type SpokenSchedule = z.output<typeof spokenSchedule>;

export function scheduleInWords(cron: string): string {
  const words = cronstrue.toString(cron, {
    use24HourTimeFormat: true,
    verbose: true,
    throwExceptionOnParseError: false,
  });
  return words.replace(/(minutes?), every hour/, "$1").replace(/(minutes?|hours?), every day$/, "$1");
}

const partsOf = (clock: string) => clock.split(":").map(Number) as [number, number];
const clockOf = (hour: number, minute: number) => [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
const fault = (field: string, message: string) => refusal("INVALID_INPUT", message).at(field);

function weekdaysOf(days: SpokenSchedule["days"]): string {
  const numbers = DAYS.flatMap((day, n) => (days.includes(day) ? n + 1 : []));
  if (numbers.length % DAYS.length === 0) return "*";
  const [first = 0, last = 0] = [numbers[0], numbers.at(-1)];
  return numbers.length > 2 && last - first === numbers.length - 1 && last < 7
    ? `${first}-${last}`
    : numbers.map((n) => n % 7).join(",");
}

function rangeOf(first: number, last: number, end: number, step: number): string {
  if (first + step > last) return String(first);
  return `${first === 0 && last === end ? "*" : `${first}-${last}`}${step > 1 ? `/${step}` : ""}`;
}

/** The cron fields of a schedule; undefined for never. */
export function cronOf({
  every,
  at,
  until,
  days,
  dayOfMonth,
  cron = "",
}: SpokenSchedule): string | undefined | Refusal {
  if (every === "never") return undefined;
  if (every === "cron")
    return isSchedule(cron) ? cron : fault("cron", "Use five cron fields, such as 0 8 * * * for 08:00 every day.");
  if (!at && (every === "day" || every === "month")) return fault("at", "Choose a time of day.");
  const [hour, minute] = partsOf(at ?? "00:00");
  if (every === "day") return `${minute} ${hour} * * ${weekdaysOf(days)}`;
  if (every === "month")
    return dayOfMonth ? `${minute} ${hour} ${dayOfMonth} * *` : fault("dayOfMonth", "Choose a day of the month.");

  const step = Number.parseInt(every, 10) || 1;
  const byMinutes = every.endsWith("minutes");
  const [endHour, endMinute] = until ? partsOf(until) : [24, 0];
  const last = Math.min(23, (byMinutes ? endMinute === 0 : endMinute < minute) ? endHour - 1 : endHour);
  if (last < hour) return fault("until", "Choose a time after the first run, on the same day.");
  const minutes = byMinutes ? rangeOf(minute % step, 59, 59, step) : minute;
  return `${minutes} ${rangeOf(hour, last, 23, byMinutes ? 1 : step)} * * ${weekdaysOf(days)}`;
}

const RANGE = String.raw`(?:\*|(\d+)(?:-(\d+))?)(?:/(\d+))?`;
const PLAIN = new RegExp(String.raw`^${RANGE} ${RANGE} (?:\*|(\d+)) \* (?:\*|([\d,]+)|(\d)-(\d))$`);

function guessAt(cron: string): unknown {
  const match = PLAIN.exec(cron);
  const [minute = 0, , minuteStep, hour, lastHour, hourStep, dayOfMonth, , firstDay, lastDay] = [...(match ?? [])]
    .slice(1)
    .map((part) => (part === undefined ? undefined : Number(part)));
  const listed = match?.[8]?.split(",").map((day) => Number(day) || 7);
  const days = DAYS.filter((_, n) => listed?.includes(n + 1) ?? (n + 1 >= (firstDay ?? 8) && n + 1 <= (lastDay ?? 0)));
  const at = clockOf(hour ?? 0, minute);
  const once = hour !== undefined && lastHour === undefined;
  const last = once ? hour : (lastHour ?? 23);
  if (minuteStep)
    return { every: `${minuteStep} minutes`, at, days, until: last < 23 ? clockOf(last + 1, 0) : undefined };
  if (once) return { every: dayOfMonth ? "month" : "day", at, days, dayOfMonth };
  return {
    every: hourStep ? `${hourStep} hours` : "hour",
    at,
    days,
    until: last < 23 ? clockOf(last, minute) : undefined,
  };
}

/** A schedule as a person says it, if that gives these very fields again, and otherwise as cron. */
export function spoken(cron: string | undefined): SpokenSchedule {
  if (cron === undefined) return { every: "never", days: [] };
  const guess = spokenSchedule.safeParse(guessAt(cron)).data;
  return guess && cronOf(guess) === cron ? guess : { every: "cron", days: [], cron };
}

/** `* 8 * * *` is easily written for 08:00. */
export function crowdingWarning(task: string, cron: string | undefined): string | undefined {
  const slots = cron
    ? slotsBetween(`${cron.trim().split(" ")[0]} * * * *`, "UTC", new Date(0), new Date(HOUR)).length
    : 0;
  return cron && slots > MOST_IN_AN_HOUR
    ? `${task} is due ${slots} times in an hour: "${scheduleInWords(cron)}". Each time can cost money.`
    : undefined;
}
