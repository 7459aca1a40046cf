import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Evidence } from "./kind.ts";
import { type Earlier, repeatRefusal } from "./repeats.ts";

const url = "https://mill.example/";
const MOVED = { quote: "We have moved to Thun.", url, source: "s_1" };
const DEAD = { url, failure: "It answered 404.", since: "2027-01-01", days: 3 };
const made = (city: string, ...evidence: Evidence[]) => ({ before: { city: "Bern" }, after: { city }, evidence });

test.each<[string, Earlier["state"], ReturnType<typeof made>, string | undefined]>([
  [
    "anything while one waits",
    "parked",
    made("Chur", { ...MOVED, quote: "Now Chur", source: "s_2" }),
    "ALREADY_SUGGESTED",
  ],
  ["other words on the same evidence", "rejected", made("Thun BE", MOVED), "ALREADY_DECIDED"],
  [
    "another passage of that page",
    "rejected",
    made("Thun", { ...MOVED, quote: "Visit us in Thun" }),
    "ALREADY_DECIDED",
  ],
  [
    "a part of the passage, on a changed page",
    "rejected",
    made("Thun", { url, quote: "moved to Thun", source: "s_2" }),
    "ALREADY_DECIDED",
  ],
  ["the same outage, later", "rejected", made("Thun", { ...DEAD, days: 9 }), "ALREADY_DECIDED"],
  ["no evidence", "rejected", made("Thun"), "ALREADY_DECIDED"],
  ["what was approved and undone", "approved", made("Thun", MOVED), "ALREADY_DECIDED"],
  [
    "a new passage of a new page",
    "rejected",
    made("Thun", MOVED, { url, quote: "Thun at last", source: "s_2" }),
    undefined,
  ],
  ["a new outage", "rejected", made("Thun", { ...DEAD, since: "2027-03-01" }), undefined],
  ["another value than was approved", "approved", made("Thun BE", MOVED), undefined],
  ["what became void", "void", made("Thun", MOVED), undefined],
])("%s, after one that is %s", (_, state, suggestion, code) => {
  expect(repeatRefusal(suggestion, [{ ...made("Thun", MOVED, DEAD), state }])?.code).toBe(code);
});

test("a rejection holds back no change to another field", () => {
  const other = { before: { city: "Bern" }, after: { city: "Bern", name: "Mill" }, evidence: [MOVED] };
  expect(repeatRefusal(other, [{ ...made("Thun", MOVED), state: "rejected" }])).toBeUndefined();
});

test("no choice among the evidence of rejected suggestions is new", async () => {
  const quotes = fc.array(
    fc.record({ quote: fc.string({ minLength: 1 }), url: fc.constant(url), source: fc.string() }),
  );
  const holds = fc.property(quotes, quotes, fc.nat(5), (first, second, n) => {
    const earlier = [first, second].map((evidence) => ({ ...made("Thun", ...evidence), state: "rejected" as const }));
    expect(repeatRefusal(made("Chur", ...first.slice(n), ...second.slice(0, n)), earlier)?.code).toBe(
      "ALREADY_DECIDED",
    );
  });
  await fc.assert(holds, { seed: 1 });
});
