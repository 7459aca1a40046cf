import { expect, test } from "vitest";
import { isDayAhead } from "./ask-again.ts";
import { askingAgain, firstMailFor, followUpTo, readTemplate } from "./templates.ts";

const all = Object.entries({
  facts: "Facts",
  "first-mail": "Long",
  "first-mail-short": "Short",
  "first-mail-mills": "For: Mill, Große Mühle\n\nMills",
  "follow-up": "Again",
  "follow-up-mills": "Mills again",
}).map(([name, body]) => readTemplate(name, body));

const textsFor = (category: string | null) =>
  new Set(Array.from({ length: 30 }, (_, n) => firstMailFor(all, { id: `ct_${n}`, category })?.text));

test("a category gets its own template, and all others share those for anybody", () => {
  expect(textsFor("große mühle")).toEqual(new Set(["Mills"]));
  for (const category of ["Bakery", null]) expect(textsFor(category)).toEqual(new Set(["Long", "Short"]));
});

test("the usual follow-up stands in for one that is missing", () => {
  const texts = ["first-mail-mills", "first-mail-short", null].map((first) => followUpTo(all, first)?.text);
  expect(texts).toEqual(["Mills again", "Again", "Again"]);
  expect(askingAgain(all)).toMatchObject({ name: "ask-again", text: "Again" });
});

test("a day to ask again is real, and lies within two years", () => {
  const days = ["2027-02-03", "2029-02-01", "2027-02-02", "2029-02-02", "2027-02-30", "2027-13-01", "2027-05", "May"];
  expect(days.filter((day) => isDayAhead(day, "2027-02-02"))).toEqual(["2027-02-03", "2029-02-01"]);
});
