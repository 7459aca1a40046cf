import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sourceRecord } from "../readers/source-record.ts";
import { newSource } from "../sources.ts";
import { ownDetailsOf, separated } from "./merge.ts";
import { place } from "./shelve.ts";

const ctx: any = { now: () => new Date(0) };
const FORMS = ["bare", "abstract", "page", "pdf"];

function arrival({ paper, form, withDoi }) {
  const record = sourceRecord({
    title: `Paper ${paper}`,
    doi: withDoi || form !== "pdf" ? `10.5555/${paper}` : null,
    text: form === "bare" ? "" : `The ${form} of paper ${paper}.`,
    pages: form === "pdf" ? 1 : null,
  });
  return newSource(ctx, record, { listed: true, kind: "paper", extent: FORMS.indexOf(form) < 2 ? "record" : "full" });
}

test("in whatever order a paper arrives, its DOI has one source, with the fullest text, and all others point at that", async () => {
  const arrivals = fc.array(fc.record({ paper: fc.nat(2), form: fc.constantFrom(...FORMS), withDoi: fc.boolean() }), {
    maxLength: 12,
  });
  const holds = (list) => {
    const shelf = new Map();
    for (const one of list) place(shelf, arrival(one));
    for (const [doi, twins] of Map.groupBy(
      list.filter((one) => arrival(one).doi),
      (one) => arrival(one).doi,
    )) {
      const [fullest] = twins.toSorted((a, b) => FORMS.indexOf(b.form) - FORMS.indexOf(a.form));
      const { id } = arrival(fullest);
      const stored = [...shelf.values()].filter((source) => source.doi === doi);
      expect(stored.filter(({ replacedBy }) => !replacedBy)).toMatchObject([{ id }]);
      expect(new Set(stored.map((source) => source.replacedBy ?? source.id))).toEqual(new Set([id]));
    }
    for (const one of list) expect(place(shelf, arrival(one)).isNew).toBe(false);
  };
  await fc.assert(fc.property(arrivals, holds), { seed: 3, numRuns: 300 });
});

test.each([
  ["Rye and sleep in Zürich", "RYE AND SLEEP IN ZURICH.", false],
  ["Rye and sleep in adults", "Rye and sleep in adults: a randomised trial", false],
  ["Rye and sleep in adults", "Rye and sleep in adults: authors' reply", true],
  ["Rye and sleep in adults", "Rye and sleep in children", true],
])("%s and %s under one DOI stay apart: %s", (one, other, apart) => {
  const shelf = new Map();
  for (const title of [one, other])
    place(shelf, { ...arrival({ paper: title, form: "pdf", withDoi: true }), title, doi: "10.5555/a" });
  expect(shelf.size).toBe(apart ? 2 : 1);
});

test("a source that is separated takes along what had been merged into it, and leaves none of its details behind", () => {
  const source = (paper, details, mergedInto?) => {
    const own = { ...arrival({ paper, form: "pdf", withDoi: true }), ...details };
    return { ...own, authors: ["Mixed, Up"], year: 1999, ownDetails: { ...ownDetailsOf(own), mergedInto } };
  };
  const keeper = source("c", {});
  const full = source("b", {}, keeper.id);
  const record = source("a", { authors: ["Probe, C."] }, full.id);
  expect(separated(full, keeper, [record, full])).toMatchObject({
    freed: { doi: "10.5555/b", authors: ["Probe, C."], year: null },
    left: { doi: "10.5555/c", authors: [], year: null, ownDetails: null },
    followers: [record.id],
  });
});
