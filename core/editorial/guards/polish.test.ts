import * as fc from "fast-check";
import { expect, test } from "vitest";
import { writeArticle } from "../format/article-file.ts";
import { sampleArticle } from "../format/sample-article.ts";
import { polishFindings } from "./polish.ts";

const body = `## Trial

Visits rose by 12.5% over three months [1], at -4 degrees [1]. See [the report](/report/) and \`code\`.

## Costs

| Item | Francs |
|---|---|
| Staff | 900 |`;
const before = writeArticle(sampleArticle({}, body));
const codes = (from, to) => [...new Set(polishFindings(before, before.replace(from, to)).map(({ code }) => code))];

test("an assessment keeps its words and its certainty", () => {
  const before = "Rails dry towels [@s_1].\n\n> [!assessment low]\n> Rails may help.";
  const codes = (after: string) => new Set(polishFindings(before, after).map(({ code }) => code));
  expect(codes(before.replace("Rails dry", "A rail dries"))).toEqual(new Set());
  for (const after of [before.replace("low", "high"), before.replace("may ", ""), before.replace(/\n>.*/s, "")])
    expect(codes(after)).toEqual(new Set(["ASSESSMENT_CHANGED"]));
});

test("prose, link text and table padding may change", () => {
  const after = before
    .replace("Visits rose by 12.5%", "There were **12.5 %** more visits")
    .replace("the report", "it")
    .replace("| Staff", "|Staff");
  expect(polishFindings(before, after)).toEqual([]);
});

test.each([
  ["HEADING_CHANGED", "## Trial", "### Trial"],
  ["HEADING_CHANGED", /## Trial(.*)## Costs/s, "## Costs$1## Trial"],
  ["CITATION_CHANGED", "degrees [1]", "degrees"],
  ["LINK_CHANGED", "/report/", "/other/"],
  ["TABLE_CHANGED", "900", "90"],
  ["CODE_CHANGED", "`code`", "`other`"],
  ["NUMBER_CHANGED", "-4", "4"],
  ["NUMBER_CHANGED", "three", "four"],
  ["NUMBER_CHANGED", "12.5%", "12.5"],
  ["NUMBER_CHANGED", "a seventh day", "2 days"],
  ["REFERENCE_CHANGED", "library.example", "other.example"],
  ["FIELD_CHANGED", "category: news", "category: sport"],
  ["NOT_COMPARED", "Visits", "word ".repeat(30_000)],
])("%s when %s changes", (code, from, to) => {
  expect(codes(from, to)).toEqual([code]);
});

test("sentences may move, but no number in them may change", async () => {
  const prose = (numbers) => numbers.map((number) => `It was ${number} [1].`).join("\n");
  await fc.assert(
    fc.property(fc.array(fc.integer(), { minLength: 1 }), ([first, ...rest]) => {
      expect(polishFindings(prose([first, ...rest]), prose([...rest, first]))).toEqual([]);
      expect(polishFindings(prose([first, ...rest]), prose([...rest, first + 1]))).toHaveLength(2);
    }),
    { seed: 1 },
  );
});

test.each([
  ["Es kamen einundzwanzig Gäste.", "Es kamen zweiundzwanzig Gäste."],
  ["It cost 2 million.", "It cost 2 billion."],
  ["It opened on 3 May.", "It opened on 3 June."],
  ["It came third.", "It came fourth."],
])("a number in words is a number too: %s", (from, to) => {
  expect(polishFindings(from, to).map(({ code }) => code)).toEqual(["NUMBER_CHANGED", "NUMBER_CHANGED"]);
});

const trial = "The trial enrolled 40 adults [1]. Pain fell in 12 of them and rose in 3 [2].\n\nThe clinic is small.";

test.each([
  "The trial enrolled 40 adults, and pain fell in 12 of them and rose in 3 [1][2].\n\nThe clinic is small.",
  "The trial enrolled 40 adults [1].\n\nPain rose in 3 of them and fell in 12 [2]. The clinic is small.",
  "In all, the trial enrolled 40 adults [1]. Pain fell in 12 of them. It rose in 3 [2].\n\nIt is a small clinic.",
])("honest rewording passes: %s", (after) => {
  expect(polishFindings(trial, after)).toEqual([]);
});

test.each([
  [
    "NUMBER_MOVED",
    "The trial enrolled just 12 adults [1]. Pain fell in 40 of them but rose in 3 [2].\n\nThe clinic is small.",
  ],
  [
    "NUMBER_MOVED",
    "The trial enrolled 40 adults [1]. Pain fell in 3 of them and rose in 12 [2].\n\nThe clinic is small.",
  ],
  ["CITATION_MOVED", "The trial took 40 adults. Pain fell in 12 of them and rose in 3 [2].\n\nThe clinic is tiny [1]."],
])("%s: %s", (code, after) => {
  expect(new Set(polishFindings(trial, after).map(({ code }) => code))).toEqual(new Set([code]));
});

const subjects = [
  "Visits to the reading room",
  "Loans of old maps",
  "Fines for late books",
  "Evening talks",
  "Staff hours",
];
const drafts = fc.record({
  topics: fc.shuffledSubarray(subjects, { minLength: 3, maxLength: 3 }),
  figures: fc.uniqueArray(fc.integer({ min: 2, max: 99_999 }), { minLength: 4, maxLength: 4 }),
  slug: fc.stringMatching(/^[a-z]{1,8}$/),
});

function fileOf({ topics, figures, slug }, verb) {
  const text = `## Results

${topics[0]} ${verb} ${figures[0]} [1]. See [more](/${slug}/).

${topics[1]} ${verb} ${figures[1]} in spring.

| Item | Count |
|---|---|
| ${topics[2]} | ${figures[2]} |`;
  return writeArticle(sampleArticle({}, text));
}

test.each([
  ["NUMBER_CHANGED", (text, [a, , , other]) => text.replace(`to ${a} `, `to ${other} `)],
  ["NUMBER_MOVED", (text, [a, b]) => text.replace(`to ${a} [`, `to ${b} [`).replace(`to ${b} in`, `to ${a} in`)],
  ["CITATION_CHANGED", (text) => text.replace(" [1]", "")],
  ["CITATION_MOVED", (text) => text.replace(" [1]", "").replace("spring", "spring [1]")],
  ["LINK_CHANGED", (text, [a]) => text.replace("/)", `/${a}/)`)],
  ["TABLE_CHANGED", (text, [, , c, other]) => text.replace(`| ${c} |`, `| ${other} |`)],
  ["HEADING_CHANGED", (text, [a]) => text.replace("## Results", `## ${a} results`)],
  ["REFERENCE_CHANGED", (text, [a]) => text.replace("/hours", `/hours/${a}`)],
])("%s is caught amid rewording that passes by itself", async (code, plant) => {
  await fc.assert(
    fc.property(drafts, (draft) => {
      const [original, polished] = [fileOf(draft, "amounted to"), fileOf(draft, "came to")];
      expect(polishFindings(original, polished)).toEqual([]);
      const found = polishFindings(original, plant(polished, draft.figures));
      expect(new Set(found.map(({ code }) => code))).toEqual(new Set([code]));
    }),
    { seed: 1, numRuns: 20 },
  );
});
