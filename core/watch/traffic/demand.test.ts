import { expect, test } from "vitest";
import { countsByPath } from "./demand.ts";
import { signalOf } from "./refresh.ts";

const PATH = "/articles/lamps/";
const visited = (day: number, count: number) => ({
  service: "plausible" as const,
  day: `2027-01-0${day}`,
  top: { pages: [{ name: "/blog/lamps", count }] },
});
const site = { articlePath: "/blog/:slug/" };

test("visits and searches are counted for the article behind an address, and compared only over days that are known", () => {
  const named = (count: number) => [{ name: "https://site.example/blog/lamps/", count }];
  const searched = {
    service: "search-console" as const,
    day: "2027-01-03",
    top: { impressions: named(90), clicks: named(4) },
  };
  const rows = [visited(1, 20), visited(2, 30), visited(3, 5), visited(4, 6), searched];
  const counts = { visits: 11, visitsBefore: 50, impressions: 90, clicks: 4 };
  expect(countsByPath(rows, "2027-01-03", 2, site).get(PATH)).toEqual(counts);
  // A counter that was down for a day must not look like a fall.
  expect(countsByPath(rows.toSpliced(3, 1), "2027-01-03", 2, site).get(PATH)).toMatchObject({ visitsBefore: null });
});

test.each([
  [{ visits: 20, visitsBefore: 30 }, "falling visits"],
  [{ visits: 21, visitsBefore: 30 }, undefined],
  [{ visits: 0, visitsBefore: 29 }, undefined],
  [{ impressions: 200, clicks: 3 }, "often found, seldom opened"],
  [{ impressions: 200, clicks: 4 }, "in demand"],
  [{ impressions: 199 }, undefined],
])("%o is %s", (counts, signal) => {
  expect(signalOf({ visits: 0, visitsBefore: null, impressions: 0, clicks: 0, ...counts })?.signal).toBe(signal);
});
