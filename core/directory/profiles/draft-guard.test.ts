import { expect, test } from "vitest";
import { checkProfileDraft } from "./draft-guard.ts";

const pages = [
  { url: "https://bakery.example/", language: "de", text: "Wir backen Brot für die ganze Altstadt." },
  {
    url: "https://bakery.example/about",
    language: "de",
    text: "Unser Ofen liefert 1.200 Brote pro Tag.\n\nKurse\nTorten",
  },
];
const description = { text: "Bakery 24 bakes bread for the old town.", quotes: ["backen Brot für die ganze Altstadt"] };
const quotes = ["Ofen liefert 1.200 Brote pro Tag"];
const check = (paragraph) =>
  checkProfileDraft({ usable: true, description, paragraphs: [{ quotes, ...paragraph }] }, pages, {
    name: "Bakery 24",
    language: "en",
    forbiddenPhrases: ["best in town"],
  });

test("a supported draft passes, with the page of each quote", () => {
  expect(check({ text: "It bakes 1,200 loaves a day." })).toMatchObject({
    problems: [],
    evidence: pages.map(({ url }) => ({ url })),
  });
});

test("a short quote passes if it is a whole line, such as a list's item", () => {
  expect(check({ text: "It offers courses and cakes.", quotes: ["Kurse", "Torten"] }).problems).toEqual([]);
});

test.each([
  ["NUMBER_NOT_QUOTED", { text: "It bakes 2,000 loaves a day." }],
  ["QUOTE_NOT_FOUND", { text: "It has won prizes.", quotes: ["Wir haben viele Preise gewonnen"] }],
  ["QUOTE_NOT_FOUND", { text: "It has won prizes.", quotes: ["Brot"] }],
  ["QUOTE_NOT_FOUND", { text: "It has won prizes.", quotes: [""] }],
  ["UNSUPPORTED", { text: "It has won prizes.", quotes: [] }],
  ["PRIVATE_DETAIL", { text: "Write to ada@bakery.example." }],
  ["MARKUP", { text: "See https://elsewhere.example." }],
  ["FORBIDDEN_PHRASE", { text: "It is the best in town." }],
  ["LENGTH", { text: "word ".repeat(251) }],
])("%s", (code, paragraph) => expect(check(paragraph).problems).toEqual([expect.stringContaining(code)]));
