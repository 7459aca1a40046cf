import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addDays } from "../../base/time.ts";
import { isEarned, isSample, type TrackRecord, withApproval } from "./record.ts";

const after = (days: number[]) =>
  days.reduce<TrackRecord | undefined>((record, n) => withApproval(record, addDays("2027-01-01", n), {}), undefined)!;
const spread = (approvals: number, days: number) => Array.from({ length: approvals }, (_, n) => Math.min(n, days - 1));

test.each([
  [30, 10, true],
  [29, 29, false],
  [200, 9, false],
])("%i approvals on %i days earn an allowance: %s", (approvals, days, earned) => {
  expect(isEarned(after(spread(approvals, days)))).toBe(earned);
});

test("no day counts twice, even if a change of time zone brings one back", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(12), { minLength: 1, maxLength: 60 }), (days) => {
      expect(after(days).days).toBeLessThanOrEqual(new Set(days).size);
      expect(after(days.toSorted((a, b) => a - b)).days).toBe(new Set(days).size);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("of any five in a row, one is checked", () => {
  for (let from = 0; from < 10; from++) expect([0, 1, 2, 3, 4].filter((n) => isSample(from + n))).toHaveLength(1);
});
