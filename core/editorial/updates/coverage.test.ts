import { expect, test } from "vitest";
import { type Finder, lastSearchedBy } from "./coverage.ts";

const watch = (at?: number) => ({ dueAt: 0, failures: 0, searched: at ? { through: "2027-03-01", at } : undefined });
const KNEES: Finder = {
  terms: [["knee"], ["exercise", "training"]],
  since: "2027-01-01",
  watches: { "europe-pmc": watch(2000), openalex: watch(1000) },
  found: new Set(),
};
const PAPERS = ["Exercises for knees", "Knee training", "Insoles for the knee"].map((title) => ({ id: title, title }));
const dateOf = (changes: Partial<Finder>, papers = PAPERS) =>
  lastSearchedBy([{ ...KNEES, ...changes }])(papers, "2027-02-01")?.getTime();

test("a search that finds most of an article's papers dates it by the service that answered longer ago", () => {
  expect(dateOf({})).toBe(1000);
  expect(dateOf({ found: new Set(["Insoles for the knee"]) }, PAPERS.slice(1))).toBe(1000);
});

test("half of the papers, a gap since the writing, or a service that has never answered give no date", () => {
  expect(dateOf({}, PAPERS.slice(1))).toBeUndefined();
  expect(dateOf({}, [])).toBeUndefined();
  expect(dateOf({ since: "2027-02-02" })).toBeUndefined();
  expect(dateOf({ watches: { ...KNEES.watches, openalex: watch() } })).toBeUndefined();
});
