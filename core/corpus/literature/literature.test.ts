import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Paper } from "../../../d1/schema/literature.ts";
import { refused } from "../../base/refusal.ts";
import { nextStage } from "./flow.ts";
import { combined, paperIdIn } from "./papers.ts";
import { checkTerms, holdsTerms, queryOf, readTerms, termsText } from "./terms.ts";
import { ranked } from "./tools.ts";
import { windowOf } from "./watching.ts";

const paper = (fields: Partial<Paper>): Paper => ({
  title: "A sample",
  doi: null,
  pmid: null,
  url: "https://example.org/",
  authors: [],
  publisher: null,
  year: null,
  abstract: "",
  types: [],
  preprint: false,
  retracted: false,
  licence: null,
  open: null,
  ...fields,
});

test("whatever terms hold stays inside their quotation marks, and they read back as they are shown", async () => {
  const syntax = fc.constantFrom('"', ")", "(", " OR ", " AND ", ":", "\\", "*", ",", ";", "knee", "ä", "\ud800", " ");
  const safe = (given: string[][]) => {
    const terms = checkTerms(given);
    if (refused(terms)) return;
    expect(queryOf(terms).replace(/"[a-zä ]+"/g, "x")).toMatch(/^\(x( OR x)*\)( AND \(x( OR x)*\))*$/);
    expect(readTerms(termsText(terms))).toEqual(terms);
  };
  await fc.assert(fc.property(fc.array(fc.array(fc.string({ unit: syntax })), { maxLength: 5 }), safe), { seed: 1 });
});

test("terms that are empty, too many or too long for an address are refused", () => {
  const many = Array.from({ length: 200 }, (_, n) => `word ${n}`).join(",");
  expect([" ; , ", "a;b;c;d;e;f", many].map((text) => refused(readTerms(text)))).toEqual([true, true, true]);
});

test("a hit must hold every concept in title or abstract, and without an abstract one in its title", () => {
  const terms = [["knee osteoarthritis"], ["exercise", "training"]];
  const holds = (title: string, abstract = "") => holdsTerms({ title, abstract }, terms);
  expect(holds("Knee osteoarthritis", "They exercised.")).toBe(true);
  expect(holds("Knee osteoarthritis", "They rested.")).toBe(false);
  expect([holds("Knee Osteoarthritis: a trial"), holds("Hips")]).toEqual([true, false]);
});

test("a search covers the days that an outage made it miss, and none before its first", () => {
  const watch = { dueAt: 0, failures: 9, searched: { through: "2027-01-10", at: 0 } };
  expect(windowOf("2026-01-01", watch, 7, "2027-03-01")).toEqual({ from: "2027-01-03", to: "2027-03-01" });
  expect(windowOf("2027-01-05", watch, 60, "2027-03-01").from).toBe("2027-01-05");
});

test("a service or a paper that waits holds up no other work, and the search wakes for the earlier", () => {
  const watches = { "europe-pmc": { dueAt: 50, failures: 1 }, openalex: { dueAt: 900, failures: 0 } };
  const next = (unscreened: boolean, fetchAt?: number) =>
    nextStage(
      { terms: [["knee"]], watches, trashedAt: null },
      { unscreened, fetchAt: fetchAt ? new Date(fetchAt) : null },
      new Date(10),
    );
  expect([next(true, 5).stage, next(false, 5).stage]).toEqual(["screen", "fetch"]);
  expect([next(false, 20).nextAt, next(false, 70).nextAt]).toEqual([new Date(20), new Date(50)]);
});

test.each([
  ["PMID: 16146576", { pmid: "16146576" }],
  ["16146576", { pmid: "16146576" }],
  ["https://pubmed.ncbi.nlm.nih.gov/16146576/", { pmid: "16146576" }],
  ["https://doi.org/10.5555/AB", { doi: "10.5555/ab" }],
  ["https://example.org/10.5555/ab", undefined],
  ["pmid:1 OR 2", undefined],
])("%s names %o", (address, id) => expect(paperIdIn(address)).toEqual(id));

test("a licence goes with the text that it is for", () => {
  const open = { format: "pdf", url: "https://example.org/a.pdf" } as const;
  expect(combined(paper({ licence: "CC BY" }), paper({ licence: "CC BY-NC", open })).licence).toBe("CC BY-NC");
});

test("the researcher sees reviews, then trials, each paper once, and nothing that is retracted", () => {
  const lists = [
    [paper({ doi: "cohort" }), paper({ doi: "early", preprint: true, title: "A randomised trial" })],
    [
      paper({ doi: "trial", types: ["randomized controlled trial"] }),
      paper({ doi: "gone", retracted: true }),
      paper({ doi: "notice", types: ["published erratum"] }),
      paper({ doi: "review", types: ["systematic review"] }),
      paper({ doi: "cohort" }),
    ],
  ];
  expect(ranked(lists).map(({ doi }) => doi)).toEqual(["review", "trial", "early", "cohort"]);
});
