import * as fc from "fast-check";
import { expect, test } from "vitest";
import { after, DAY, localTime, MINUTE, within } from "../../base/time.ts";
import { isWorkingDay } from "./holidays.ts";
import { nextOpening } from "./windows.ts";

const ZURICH = { timeZone: "Europe/Zurich", region: "CH-ZH", daysOff: [] };

test.each([
  ["2038-04-26", "CH", "Easter Monday at its latest"],
  ["2008-03-21", "DE", "an early Good Friday"],
  ["2027-10-26", "AT", "National Day"],
  ["2027-07-14", "FR", "Bastille Day"],
  ["2027-06-02", "IT", "Republic Day"],
  ["2027-12-27", "GB", "for Christmas on a Saturday"],
  ["2027-12-28", "GB", "for Boxing Day on a Sunday"],
  ["2027-12-31", "US", "for New Year on a Saturday"],
  ["2027-11-25", "US", "Thanksgiving"],
])("%s is off in %s: %s", (day, region) => {
  expect(isWorkingDay(day, region, [])).toBe(false);
  expect(isWorkingDay(day, "none", [])).toBe(true);
});

test("mail waits over Easter, the change of the clocks and a day off", () => {
  const window = { from: "09:30", to: "11:30", workingDaysOnly: true };
  const opening = nextOpening(new Date("2027-03-25T10:30Z"), window, { ...ZURICH, daysOff: ["2027-03-30"] });
  expect(opening).toEqual(new Date("2027-03-31T07:30Z"));
});

test("a window of no length is a fault, not an endless search", () => {
  expect(() => nextOpening(new Date(0), { from: "09:00", to: "09:00", workingDaysOnly: false }, ZURICH)).toThrow(
    "never opens",
  );
});

test("around changes of the clocks, the opening is the first open minute", async () => {
  const changes = fc.constantFrom(
    ["Europe/Zurich", "2027-03-28T01:00Z"],
    ["Europe/Zurich", "2027-10-31T01:00Z"],
    ["America/New_York", "2027-03-14T07:00Z"],
    ["Australia/Lord_Howe", "2027-10-02T15:30Z"],
    ["Africa/Cairo", "2027-04-29T22:00Z"],
  );
  const clock = fc.constantFrom("00:00", "00:20", "01:59", "02:10", "02:40", "03:05", "09:30", "23:50");
  const windows = fc
    .record({ from: clock, to: clock, workingDaysOnly: fc.boolean() })
    .filter(({ from, to }) => from !== to);
  await fc.assert(
    fc.property(
      changes,
      fc.integer({ min: -DAY / 4, max: DAY / 12 }),
      windows,
      ([timeZone, change], offset, window) => {
        const isOpen = (time) =>
          within(time, window, timeZone) &&
          (!window.workingDaysOnly || isWorkingDay(localTime(time, timeZone).day, "CH-ZH", []));
        const now = after(new Date(change), offset);
        let expected = now;
        while (!isOpen(expected)) expected = after(expected, MINUTE - (expected.getTime() % MINUTE));

        expect(nextOpening(now, window, { ...ZURICH, timeZone })).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
