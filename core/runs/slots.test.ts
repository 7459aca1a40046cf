import * as fc from "fast-check";
import { expect, test } from "vitest";
import { localTime } from "../base/time.ts";
import { isSchedule, slotsBetween } from "./slots.ts";

const iso = (schedule: string, from: string, to: string) =>
  slotsBetween(schedule, "Europe/Zurich", new Date(from), new Date(to)).map((at) => at.toISOString().slice(0, 16));
const zones = fc.constantFrom("Europe/Zurich", "America/New_York", "Australia/Sydney", "Asia/Kolkata", "UTC");
const changes = fc
  .constantFrom("2027-03-13", "2027-03-27", "2027-04-02", "2027-10-01", "2027-10-30", "2027-11-06")
  .map((day) => Date.parse(day));
const SPAN = 3 * 86_400_000;

test("a time that the spring change skips runs once just after it, and one that the autumn change doubles runs once", () => {
  expect(iso("30 2 * * *", "2027-03-27T12:00Z", "2027-03-28T12:00Z")).toEqual(["2027-03-28T01:00"]);
  expect(iso("30 2 * * *", "2027-10-30T12:00Z", "2027-10-31T12:00Z")).toHaveLength(1);
});

test("a task that runs every quarter of an hour has no gap at either change", () => {
  expect(iso("*/15 * * * *", "2027-03-27T23:00Z", "2027-03-28T03:00Z")).toHaveLength(16);
  expect(iso("*/15 * * * *", "2027-10-30T23:00Z", "2027-10-31T03:00Z")).toHaveLength(16);
});

test("weekdays count as in ordinary cron", () => {
  expect(iso("0 9 * * 1-5", "2027-02-05T12:00Z", "2027-02-08T12:00Z")).toEqual(["2027-02-08T08:00"]);
});

test("wherever the ticks fall, the slots are the same, in order, and none comes twice", async () => {
  const schedules = fc.constantFrom(
    "30 2 * * *",
    "0 2,3 * * *",
    "15,45 1-3 * * *",
    "0 * * * *",
    "*/20 * * * *",
    "30 */6 * * *",
  );
  const cuts = fc.array(
    fc.integer({ min: 0, max: SPAN / 600_000 }).map((n) => n * 600_000),
    { minLength: 40, maxLength: 80 },
  );
  await fc.assert(
    fc.property(schedules, zones, changes, cuts, (schedule, zone, start, offsets) => {
      const ticks = [0, ...offsets.toSorted((a, b) => a - b), SPAN].map((offset) => new Date(start + offset));
      const whole = slotsBetween(schedule, zone, ticks[0], ticks.at(-1)!).map(Number);
      expect(
        ticks
          .slice(1)
          .flatMap((to, n) => slotsBetween(schedule, zone, ticks[n], to))
          .map(Number),
      ).toEqual(whole);
      expect([...new Set(whole)].sort((a, b) => a - b)).toEqual(whole);
    }),
    { seed: 1, numRuns: 120 },
  );
});

test("a daily task runs once on every local day", async () => {
  await fc.assert(
    fc.property(fc.nat(59), fc.nat(4), zones, changes, (minute, hour, zone, start) => {
      const days = slotsBetween(`${minute} ${hour} * * *`, zone, new Date(start), new Date(start + SPAN)).map((at) =>
        Date.parse(localTime(at, zone).day),
      );
      expect(days.slice(1).map((day, n) => day - days[n])).toEqual(days.slice(1).map(() => 86_400_000));
    }),
    { seed: 2, numRuns: 200 },
  );
});

test.each(["", "daily", "* * * * * *", "61 * * * *", "0 8 30 2 *", "2027-01-01T08:00:00"])(
  "%j is not a schedule",
  (text) => {
    expect(isSchedule(text)).toBe(false);
  },
);
