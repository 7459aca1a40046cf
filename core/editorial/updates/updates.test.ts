import * as fc from "fast-check";
import { expect, test } from "vitest";
import { refusal } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { sourceRecord } from "../../corpus/readers/source-record.ts";
import { splitClaims } from "../claims/split.ts";
import { withLinkTo } from "./anchors.ts";
import { findingsIn } from "./compare.ts";
import { afterSight, sightOf } from "./page-state.ts";
import { updatesOf } from "./start.ts";
import { sharesSubject, subjectOfArticle, subjectOfPaper } from "./subjects.ts";

const GERMAN = subjectOfArticle({ title: "Hilft Training bei Kniearthrose?", keyword: "Training Kniearthrose" }, [
  "Exercise in knee osteoarthritis: a randomised controlled trial",
]);

test.each([
  ["Exercises for osteoarthritic knees", "", true],
  ["Kniearthrosen im Alter", "", true],
  ["The SAMPLE study", "Knee osteoarthritis is common. ".repeat(3), true],
  ["The SAMPLE study", "Knee osteoarthritis is named once.", false],
  ["Honey for coughs in adults: a randomised controlled trial", "", false],
  ["Knee pads for tilers", "", false],
])("a paper finds a German article by its subject (%s)", (title, text, found) => {
  expect(sharesSubject(subjectOfPaper({ title, keywords: [] }, text), GERMAN)).toBe(found);
});

test.each([
  [{}, [{ verdict: "contradicts", claim: "Rails dry towels.", quote: "Rails did not dry the towels." }]],
  [{ verdict: "unrelated", claim: null, quote: null }, [{ verdict: "unrelated", claim: null, quote: null }]],
  [{ verdict: "confirms", quote: "Words that it never wrote down." }, [{ verdict: "confirms", quote: null }]],
  [{ verdict: "extends", quote: "Words that it never wrote down." }, { code: "GUARD" }],
  [{ quote: "Rails" }, { code: "GUARD" }],
  [{ claim: 2 }, { code: "GUARD" }],
  [{ n: 2 }, { code: "GUARD" }],
])("no update starts without the paper's own words (%j)", (change: any, expected) => {
  const said = {
    n: 1,
    reason: "",
    verdict: "contradicts",
    claim: 1,
    quote: "Rails did not dry the towels.",
    ...change,
  };
  const pages = ["We tried. Rails did not dry the towels. It rained."];
  expect(findingsIn({ articles: [said] }, [["Rails dry towels."]], pages)).toMatchObject(expected);
});

test("however many papers wait, updates are few and short, and contradictions go first", () => {
  const finding = fc.record({
    articleId: fc.constantFrom("a", "b", "c", "d", "e"),
    verdict: fc.constantFrom("extends", "contradicts"),
  });
  const property = fc.property(fc.array(finding, { maxLength: 60 }), fc.integer({ min: -1, max: 4 }), (found, room) => {
    const waiting: any[] = found.map((one, seq) => ({ ...one, seq }));
    const updates = updatesOf(waiting, room);
    const articles = new Set(waiting.map(({ articleId }) => articleId));
    expect(updates).toHaveLength(Math.min(Math.max(0, room), articles.size));
    for (const papers of updates) {
      expect(papers.length).toBeLessThanOrEqual(6);
      expect(new Set(papers.map(({ articleId }) => articleId)).size).toBe(1);
    }
    const contradicted = new Set(waiting.flatMap((one) => (one.verdict === "contradicts" ? one.articleId : [])));
    expect(updates.filter(([first]) => first.verdict === "contradicts")).toHaveLength(
      Math.min(updates.length, contradicted.size),
    );
  });
  return fc.assert(property, { seed: 1 });
});

const NOW = new Date("2027-03-01T00:00:00Z");
const pageWith = (text: string) => ({ format: "page" as const, title: null, records: [sourceRecord({ text })] });
const status = (code: number) => refusal("HTTP_ERROR", `It answered ${code}.`, code);

test.each([
  [pageWith("Since May the ferry\nruns daily."), "intact"],
  [pageWith("Since May the ferry runs weekly."), "changed"],
  [status(404), "dead"],
  [status(410), "dead"],
  [status(403), "unreadable"],
  [refusal("ROBOTS", "No."), "unreadable"],
  [status(503), "down"],
])("a page that is read again (%#)", (reading, kind) => {
  expect(sightOf(reading, ["the ferry runs daily"], null, NOW).kind).toBe(kind);
});

test("a site that stays down for a week is dead, and keeps the day on which it was seen", () => {
  let state = afterSight({ kind: "intact" }, null, NOW);
  const kinds = Array.from({ length: 5 }, () => {
    const sight = sightOf(refusal("UNREACHABLE", "No answer."), [], state.reread, state.rereadAt);
    state = afterSight(sight, state.reread, state.rereadAt);
    return sight.kind;
  });
  expect(kinds).toEqual(["down", "down", "down", "down", "dead"]);
  expect(state).toMatchObject({ reread: { lost: "page", seen: NOW.toISOString() }, rereadAt: after(NOW, 68 * DAY) });
});

const NEWER = { title: "Do heated rails harm linen towels?", keyword: "heated rails", path: "/articles/rails/" };

test.each([
  ["Linen towels on a heated rail dry [1].", "[Linen towels on a heated rail]"],
  ["Linen towels are thin, and a heated rail is warm [1].", "[heated rail]"],
  ["## Heated rails\n\nSee [heated rails](/other/) or `heated rails`.", undefined],
  ["> [!assessment low]\n> Heated rails may help.", undefined],
  ["The rail is warm.", undefined],
])("a link goes on the words that name the newer article (%#)", (body, words) => {
  expect(withLinkTo(body, NEWER)?.body.match(/\[[^\]]+\](?=\(\/articles\/rails\/\))/)?.[0]).toBe(words);
});

test("a link changes no claim", () => {
  const piece = fc.constantFrom(
    "heated",
    "rails",
    "linen",
    "the",
    "wow!",
    "\\",
    "*",
    "**",
    "[1]",
    ".",
    "&amp;",
    "\n\n",
    " ",
    " ",
    " ",
  );
  const claims = (body: string) =>
    splitClaims({ meta: { title: "", description: "", language: "en" }, body }).map(({ text, cites }) => [text, cites]);
  const property = fc.property(fc.array(piece, { maxLength: 25, size: "max" }), fc.nat(25), (pieces, at) => {
    const body = pieces.toSpliced(at, 0, "heated rails").join("");
    expect(claims(withLinkTo(body, NEWER)?.body ?? body)).toEqual(claims(body));
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});
