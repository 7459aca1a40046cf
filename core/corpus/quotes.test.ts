import * as fc from "fast-check";
import { expect, test } from "vitest";
import { locateQuote } from "./quotes.ts";

test("a quote comes back in the source's wording, with its page and context", () => {
  expect(locateQuote(["Cover", "We saw a “ﬁne”\nresult in", "most – not all."], '"fine" result in most - not')).toEqual(
    {
      page: 2,
      before: "Cover We saw a ",
      quote: "“ﬁne” result in most – not",
      after: " all.",
    },
  );
});

test.each([
  ["a signi-\r\nficant gain", "significant gain"],
  ["a signi\u00adficant gain", "significant"],
  ["a well-\nknown gain", "well-known gain"],
  ["p\u2009<\u20090.05 at −4", "p<0.05 at -4"],
  ["Handtu\u0308cher", "Handtücher"],
  ["15 mg, then 5 mg.", "5 mg"],
  ["It worked.12 Then", "It worked."],
])("%j holds %j", (source, quote) => {
  expect(locateQuote([source], quote)).toBeDefined();
});

test.each([
  ...["15 mg", "1.5 mg", "1,5 mg", "at .5 mg", "at −5 mg", "1/5 mg"].map((source) => [source, "5 mg"]),
  ...["insignificant", "non-significant", "in-\nsignificant", "in\u00adsignificant", "significantly"].map((source) => [
    source,
    "significant",
  ]),
  ...["was 10", "was 1.5", "was 1 000", "was 1'000", "was 1²"].map((source) => [source, "was 1"]),
  ["an insignificant gain in weight", "significant gain in weight"],
  ["female patients recovered", "male patients recovered"],
  ["nonHDL fell and VLDL fell", "HDL fell"],
  ["nonHDL fell and VLDL fell", "LDL fell"],
  ["1 500 mg", "500 mg"],
  ["1 5 mg", "15 mg"],
  ["10² cells", "102 cells"],
  ["it can't", "it can"],
  ["not able", "notable"],
  ["p < 0.05", "p > 0.05"],
  ["ﬁt", "it"],
  ["Any text.", " . "],
])("%j does not hold %j", (source, quote) => {
  expect(locateQuote([source], quote)).toBeUndefined();
});

test.each([
  ["In May, there was a gain.", "here was a gain", "there was a gain"],
  ["Group (n)p-valueWeight 71.2 70.4", "Weight 71.2", "p-valueWeight 71.2"],
  ["Mean ±SDBMI 27.1", "BMI 27.1", "SDBMI 27.1"],
])("in %j, %j comes back from the start of its first word", (source, quote, whole) => {
  expect(locateQuote([source], quote)?.quote).toBe(whole);
});

test("any run of words is found however it is broken, and none with a word changed", async () => {
  const word = fc.stringMatching(/^[a-zäß]{1,8}$/);
  const gap = fc.constantFrom(" ", "\n", "\u00a0", " \r\n ", "\f");
  await fc.assert(
    fc.property(fc.array(fc.tuple(word, gap), { minLength: 3 }), fc.nat(), (parts, pick) => {
      const pages = parts.flat().join("").split("\f");
      const words = parts.map(([text]) => text).slice(pick % parts.length);
      expect(locateQuote(pages, words.join(" "))?.quote).toBe(words.join(" "));
      expect(locateQuote(pages, words.with(pick % words.length, "Other").join(" "))).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test("a page that is replaced is read afresh", () => {
  const pages = ["old text"];
  expect(locateQuote(pages, "old")).toBeDefined();
  pages[0] = "new text";
  expect(locateQuote(pages, "old")).toBeUndefined();
});

test.each(["–", " – ", "—", " - "])("a quote may end before the dash %j, but not inside a hyphenated word", (dash) => {
  expect(locateQuote([`They were back at work${dash}on a Monday.`], "back at work")?.quote).toBe("back at work");
  expect(locateQuote(["They were back at work-related tasks."], "back at work")).toBeUndefined();
});

test.each(["\u00ad", "\ufeff"])("a long run of %j is read in one pass", (filler) => {
  const pages = [`word${filler.repeat(400_000)}. The bridge was closed.`];
  expect(locateQuote(pages, "The bridge was closed")?.quote).toBe("The bridge was closed");
});

test("a figure beside an unreadable glyph cannot be quoted, and the rest of its sentence can", () => {
  const pages = ["The change was \ufffd2.4 degrees in 30 rooms, at 12 \ufffd 4 months."];
  for (const quote of ["2.4 degrees", "was \ufffd2.4 degrees", "was 2.4", "was -2.4", "rooms, at 12", "4 months"])
    expect(locateQuote(pages, quote), quote).toBeUndefined();
  for (const quote of ["The change was", "degrees in 30 rooms", "months"])
    expect(locateQuote(pages, quote)?.quote).toBe(quote);
});
