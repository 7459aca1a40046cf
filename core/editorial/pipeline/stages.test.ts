import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Event, type Position, type Route, start, transition } from "./stages.ts";

const OPEN = { topic: false, category: false, factCheck: false, image: false, goLive: false };
const news: Route = { gates: OPEN, scheduled: false };
const studies: Route = {
  gates: { ...OPEN, topic: true, factCheck: true, image: true, goLive: true },
  scheduled: false,
};

/** The event with which a stage ends by itself. */
function ending({ stage, progress }: Position, failed = false, vetted = true, toSign?: string): Event {
  if (stage === "check") return { type: "checked", failed, toSign };
  if (stage === "sign-gate") return { type: "signed", signature: { basis: `${progress.toSign}`, name: "", date: "" } };
  return stage === "illustrate" ? { type: "illustrated", vetted } : { type: "passed" };
}

function walk(from: Position, route: Route, failed = false) {
  const stages = [];
  for (let at: Position | undefined = from; at; at = transition(at, ending(at, failed), route)) stages.push(at.stage);
  return stages.join(" ");
}

test("a study passes four gates, and news joins at the fact check and passes none", () => {
  expect(walk(start({ written: false, topicApproved: false, rounds: 2 }, studies), studies)).toBe(
    "topic-gate research write polish check check-gate illustrate image-gate live-gate clearance cleared",
  );
  expect(walk(start({ written: true, topicApproved: false, rounds: 2 }, news), news)).toBe(
    "check illustrate clearance cleared",
  );
});

test("after two corrections a person decides", () => {
  expect(walk(start({ written: true, topicApproved: false, rounds: 2 }, news), news, true)).toBe(
    "check correct check correct check overrule-gate illustrate clearance cleared",
  );
});

test("an omission goes to the writer, then to one gate, and is never overruled", () => {
  const afterCheck = (rounds: number, route: Route) => {
    const checking = start({ written: true, topicApproved: true, rounds }, route);
    return walk(transition(checking, { type: "checked", failed: false, omitted: true }, route), route);
  };
  expect(afterCheck(1, news)).toBe("correct check illustrate clearance cleared");
  expect(afterCheck(0, news)).toBe("check-gate illustrate clearance cleared");
  expect(afterCheck(0, { ...news, gates: { ...OPEN, goLive: true } })).toBe("illustrate live-gate clearance cleared");
});

test("what the model declined to check goes to a person at once", () => {
  const checking = start({ written: true, topicApproved: true, rounds: 2 }, news);
  expect(transition(checking, { type: "checked", failed: true, declined: true }, news)?.stage).toBe("overrule-gate");
});

function reach(stage: string, route: Route) {
  let at = start({ written: false, topicApproved: true, rounds: 2 }, route);
  while (at.stage !== stage) at = transition(at, ending(at), route);
  return at;
}

test("a note leads through research, and a change to the glossary meanwhile does not lose it", () => {
  const back = transition(reach("live-gate", studies), { type: "sent-back", research: { rounds: 1 } }, studies);
  expect(walk(transition(back, { type: "rechecked" }, studies), studies, true)).toBe(
    "research correct check correct check overrule-gate live-gate clearance cleared",
  );
});

test("after a change to the glossary a live study needs a person only if its check fails, and no model rewrites it", () => {
  const again = transition(reach("cleared", studies), { type: "rechecked" }, studies);
  expect([walk(again, studies), walk(again, studies, true)]).toEqual([
    "check clearance cleared",
    "check overrule-gate clearance cleared",
  ]);
});

const flag = fc.boolean();
const interference = fc.oneof(
  fc.constantFrom<Event>(
    { type: "passed" },
    { type: "sent-back" },
    { type: "sent-back", research: { rounds: 1 } },
    { type: "rechecked" },
    { type: "image-wanted" },
    { type: "dropped" },
    { type: "checked", failed: false },
  ),
  flag.map((approved): Event => ({ type: "edited", approved })),
  flag.map((byPerson): Event => ({ type: "image-uploaded", byPerson })),
  flag.map((byPerson): Event => ({ type: "amended", byPerson })),
);
const steps = fc.array(
  fc.record({
    event: fc.option(interference, { freq: 2 }),
    failed: flag,
    vetted: flag,
    scheduled: flag,
    toSign: fc.constantFrom(undefined, "a", "b"),
  }),
  { minLength: 60, maxLength: 120 },
);
const gates = fc.record({ topic: flag, category: flag, factCheck: flag, image: flag, goLive: flag });

test("whatever happens, nothing reaches clearance unchecked, unsigned, with an unseen image, early, or past its go-live gate", async () => {
  let cleared = 0;
  await fc.assert(
    fc.asyncProperty(gates, flag, steps, async (gates, written, steps) => {
      let at = start({ written, topicApproved: false, rounds: 2 }, { gates, scheduled: false });
      const seen = { checked: false, image: false, approved: false, edited: false };
      const claims: { checked?: string; signed?: string } = {};
      for (const { event: given, failed, vetted, scheduled, toSign } of steps) {
        const event = given ?? ending(at, failed, vetted, toSign);
        const next = transition(at, event, { gates, scheduled });
        if (!next) continue;
        const passed = event.type === "passed" && at.stage;
        if (event.type === "checked") seen.checked = !event.failed;
        if (event.type === "checked") claims.checked = event.toSign;
        if (event.type === "rechecked") seen.checked = false;
        if (event.type === "signed") claims.signed = claims.checked;
        if (event.type === "edited") Object.assign(seen, { checked: false, approved: event.approved, edited: true });
        if (passed === "correct" || passed === "write" || passed === "polish")
          Object.assign(seen, { checked: false, approved: false });
        if (event.type === "image-wanted") Object.assign(seen, { image: false, approved: false });
        if (event.type === "image-uploaded") Object.assign(seen, { image: event.byPerson, approved: false });
        if (event.type === "illustrated") seen.image = event.vetted && !gates.image;
        if (event.type === "amended" && !event.byPerson && at.stage !== "cleared") seen.approved = false;
        if (passed === "overrule-gate") seen.checked = true;
        if (passed === "image-gate") seen.image = true;
        if (passed === "live-gate" || event.type === "signed") seen.approved = true;
        at = next;
        if (at.stage !== "clearance") continue;
        cleared++;
        expect([seen.checked, seen.image, scheduled]).toEqual([true, true, false]);
        if (claims.checked) expect(claims.signed).toBe(claims.checked);
        if (gates.goLive || seen.edited) expect(seen.approved).toBe(true);
      }
    }),
    { seed: 4, numRuns: 500 },
  );
  expect(cleared).toBeGreaterThan(200);
});
