import { expect, test } from "vitest";
import { dateOf, isOld } from "../../corpus/source-age.ts";
import type { Article } from "../format/article-file.ts";
import { oldSourceFindings } from "./old-sources.ts";

const TODAY = "2027-06-15";

function codesOf(body: string, date: string, meta = {}): string[] {
  const sources = ["old", "fresh"].map((id, n) => ({ n: n + 1, id })).filter(({ n }) => body.includes(`[${n}]`));
  const fields = { title: "A bridge", description: "", slug: "bridge", keyword: "bridge", language: "en", sources };
  const article = { meta: { ...fields, ...meta }, body } as Article;
  return oldSourceFindings(article, [{ id: "old", date }], TODAY).map(({ code }) => code);
}

test.each([
  ["The bridge has closed [1].", "2019-03-04", ["UNDATED"]],
  ["The bridge has closed [1]. That was in 2019 [1].", "2019-03-04", ["UNDATED"]],
  ["The bridge closed in March 2019 [1]. Buses went round [1].", "2019-03-04", []],
  ["The bridge closed in 2019 [1].", "2019", []],
  ["The bridge closed in 2027 [1].", "2027-02-04", ["UNDATED"]],
  ["The bridge closed in February 2027 [1].", "2027-02-04", []],
  ["The bridge closed in 2019 [1]. It opens next week [1].", "2019", ["TOLD_AS_NEW"]],
  ['In 2019 the mayor said "we start today" [1]. It opens next week [2].', "2019", []],
])("%s of a source from %s gives %j", (body, date, codes) => expect(codesOf(body, date)).toEqual(codes));

test("a title does not tell an old source as today's, in German either", () => {
  const meta = { language: "de", title: "Brücke seit gestern gesperrt" };
  expect(codesOf("Die Brücke wurde im Februar 2027 gesperrt [1].", "2027-02-04", meta)).toEqual(["TOLD_AS_NEW"]);
});

test("a source is old after thirty days, and a person's year outranks its metadata", () => {
  expect(["2027-05-15", "2027-05-16", "2026", "2027"].filter((date) => isOld(date, TODAY))).toEqual([
    "2027-05-15",
    "2026",
  ]);
  expect(isOld("2026", "2027-01-10")).toBe(false);
  expect([2019, 2020, null].map((year) => dateOf({ year, publishedOn: "2019-03-04" }))).toEqual([
    "2019-03-04",
    "2020",
    undefined,
  ]);
});
