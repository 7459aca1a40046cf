import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_FAILURES, nextItems, setbacks } from "./selection.ts";

const queue = (paths: string[], more = {}) =>
  paths.map((path, seq) => ({
    seq,
    path,
    change: path,
    takedown: false,
    alone: false,
    failures: 0,
    notBefore: new Date(0),
    ...more,
  }));

test("whether or not the build names the bad items, every good one goes live and every bad one is given up", async () => {
  await fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 1, maxLength: 12 }), fc.boolean(), (isBad, named) => {
      let queued = queue(isBad.map((bad, n) => `/${bad ? "bad" : "good"}/${n}`));
      const live = [];
      const givenUp = [];
      for (let now = new Date(0); queued.length > 0; now = new Date(now.getTime() + 60_000)) {
        const items = nextItems(queued, now);
        const bad = items.filter(({ path }) => path.startsWith("/bad"));
        if (bad.length === 0) live.push(...items);
        const problems = named ? bad.map(({ path }) => ({ path, message: "broken" })) : [];
        for (const { page, set } of bad.length > 0
          ? setbacks(items, { reason: "failed", content: true, problems }, now)
          : []) {
          Object.assign(page, set);
          if (set.state === "failed") givenUp.push(page);
        }
        queued = queued.filter((page) => !live.includes(page) && !givenUp.includes(page));
      }
      expect(live).toHaveLength(isBad.filter((bad) => !bad).length);
      expect(givenUp.map(({ failures }) => failures)).toEqual(isBad.filter(Boolean).map(() => MAX_FAILURES));
    }),
    { seed: 1 },
  );
});

test("a takedown goes alone, and is never given up", () => {
  const takedown = queue(["/gone"], { takedown: true, failures: 50 });
  expect(nextItems([...queue(["/a"]), ...takedown], new Date(0))).toEqual(takedown);
  expect(setbacks(takedown, { reason: "down", content: false, problems: [] }, new Date(0))).toMatchObject([
    { set: { state: "queued" } },
  ]);
});

test("a failure of the host does not split a release", () => {
  const items = queue(["/a", "/b"]);
  const after = setbacks(items, { reason: "down", content: false, problems: [] }, new Date(0)).map(({ page, set }) => ({
    ...page,
    ...set,
  }));
  expect(nextItems(after, new Date(0))).toHaveLength(2);
});

test("a page that only lost its links fails a takedown once at most", () => {
  const [removal, unlinked] = queue(["/gone", "/linking"], { takedown: true, change: "takedown" });
  const items = [
    { ...removal, content: null },
    { ...unlinked, content: "text" },
  ];
  const failure = { reason: "failed", content: true, problems: [{ path: "/linking", message: "broken" }] };
  const next = setbacks(items, failure, new Date(0)).map(({ page, set }) => ({ ...page, ...set }));
  expect(nextItems(next, new Date(0)).map(({ path }) => path)).toEqual(["/gone"]);
  expect(next[1]).toMatchObject({ state: "queued", takedown: false });
});
