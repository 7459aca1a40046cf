import * as fc from "fast-check";
import { expect, test } from "vitest";
import { refused } from "../base/refusal.ts";
import { cronOf, crowdingWarning, scheduleInWords, spoken, spokenSchedule } from "./schedule-words.ts";
import { isSchedule } from "./slots.ts";

const WORKING_DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday"];

test.each([
  ["0 8 * * *", { every: "day", at: "08:00", days: [] }],
  ["0 19 * * 0", { every: "day", at: "19:00", days: ["sunday"] }],
  ["20 8-17 * * 1-5", { every: "hour", at: "08:20", until: "17:20", days: WORKING_DAYS }],
  ["*/30 * * * *", { every: "30 minutes", at: "00:00" }],
  ["*/15 9-11 * * 6,0", { every: "15 minutes", at: "09:00", until: "12:00", days: ["saturday", "sunday"] }],
  ["30 */6 * * *", { every: "6 hours", at: "00:30" }],
  ["0 7 15 * *", { every: "month", at: "07:00", dayOfMonth: 15 }],
  ["* 8 * * *", { every: "cron", cron: "* 8 * * *" }],
  ["0 8 1 1 *", { every: "cron", cron: "0 8 1 1 *" }],
  [undefined, { every: "never" }],
])("%s is said as %j, and that is the same schedule", (cron, words) => {
  expect(spoken(cron)).toMatchObject(words);
  expect(cronOf(spoken(cron))).toBe(cron);
});

test("whatever is said in words is a schedule, and opens in words again", async () => {
  const clock = fc
    .tuple(fc.nat(23), fc.nat(59))
    .map((parts) => parts.map((part) => `${part}`.padStart(2, "0")).join(":"));
  const said = fc.record({
    every: fc.constantFrom(...spokenSchedule.shape.every.options.slice(1, -1)),
    at: clock,
    until: fc.option(clock, { nil: undefined }),
    days: fc.subarray(spokenSchedule.shape.days.unwrap().element.options),
    dayOfMonth: fc.integer({ min: 1, max: 28 }),
  });
  const holds = fc.property(said, (words) => {
    const cron = cronOf(words);
    if (refused(cron)) expect(words.until <= words.at).toBe(true);
    else expect([isSchedule(cron), spoken(cron).every === "cron"]).toEqual([true, false]);
  });
  await fc.assert(holds, { seed: 1 });
});

test.each([
  ["*/15 * * * *", "Every 15 minutes"],
  ["5 * * * *", "At 5 minutes past the hour, every hour"],
  ["0 8 * * *", "At 08:00, every day"],
])("%s reads as %s", (cron, words) => {
  expect(scheduleInWords(cron)).toBe(words);
});

test("sixty slots in an hour get a warning, and twelve do not", () => {
  expect(crowdingWarning("news", "* 8 * * *")).toContain("news is due 60 times in an hour");
  expect(crowdingWarning("news", "*/5 8 * * *")).toBeUndefined();
});
