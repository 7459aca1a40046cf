import * as fc from "fast-check";
import { expect, test } from "vitest";
import { judgeFailures, type SeenFailure } from "./failure-rules.ts";

const NOW = new Date("2027-02-02T12:00:00Z");
const ago = (minutes: number) => new Date(NOW.getTime() - minutes * 60_000);
const FRESH = { seq: 1, task: "job", subject: "", runId: "job:1", code: "GAVE_UP", summary: null };
const UNTOUCHED = { handled: false, mended: false, inInbox: false, inOutage: false };

function judge(minutes: number, change: Partial<SeenFailure> = {}, known: string[] = []) {
  const failure = { ...FRESH, ...UNTOUCHED, since: ago(minutes), lastAt: ago(minutes), ...change };
  const { over, faults } = judgeFailures([failure], new Map(known.map((subject) => [subject, NOW])), NOW);
  return over.length > 0 ? "over" : (faults[0]?.subject ?? "waits");
}

const LOST = { code: "SANDBOX_LOST" };

test.each([
  ["a fresh failure", judge(8), "waits"],
  ["one that lasts", judge(9), "outage:task:job"],
  ["one whose retries keep failing", judge(9, { lastAt: ago(1) }), "outage:task:job"],
  ["a mended one", judge(9, { mended: true }), "over"],
  ["one whose subject is in the inbox", judge(9, { inInbox: true }), "over"],
  ["one that its task has dealt with", judge(9, { handled: true }), "waits"],
  ["the same, a patrol later", judge(14, { handled: true }), "over"],
  ["a weekly slot's, until the next", judge(7 * 1440), "outage:task:job"],
  ["an event's, when nothing has tried it for a day", judge(1441, { subject: "in_1" }), "over"],
  ["one in an outage", judge(9, { ...LOST, inOutage: true }), "outage:SANDBOX_LOST"],
  ["an outage's code, while other runs get past it", judge(9, LOST), "outage:task:job"],
  ["one whose outage was told and has ended", judge(9, LOST, ["outage:SANDBOX_LOST"]), "over"],
])("%s", (_, verdict, expected) => {
  expect(verdict).toBe(expected);
});

test("however many runs fail, each task that nobody has seen to has exactly one fault, which quotes no summary", async () => {
  const failure = fc.record({
    task: fc.constantFrom("a", "b", "c"),
    subject: fc.constantFrom("", "x", "y"),
    code: fc.constantFrom("ERROR", "DEADLINE", "ODD"),
    mended: fc.boolean(),
    since: fc.integer({ min: 9, max: 1000 }).map(ago),
  });
  const property = fc.property(fc.array(failure), (some) => {
    const failures = some.map((one) => ({ ...FRESH, ...UNTOUCHED, ...one, lastAt: one.since, summary: "About Ada" }));
    const { faults } = judgeFailures(failures, new Map(), NOW);
    const tasks = new Set(some.filter(({ mended }) => !mended).map(({ task }) => `outage:task:${task}`));
    expect(faults.map(({ subject }) => subject).sort()).toEqual([...tasks].sort());
    for (const { title, cure, quotable } of faults)
      expect([quotable, `${title} ${cure}`.includes("Ada")]).toEqual([false, false]);
  });
  await fc.assert(property, { seed: 7 });
});
