import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readQuery } from "./query.ts";
import { snippetOf } from "./snippet.ts";
import { bagOf, finding, matcherOf, wordsIn } from "./terms.ts";

const wantedIn = (query: string) => readQuery(query).wanted;
const word = fc.string({ unit: fc.constantFrom(..."aeoufilnrstäöüß".split("")), minLength: 1, maxLength: 14 });
const finds = (query: string, text: string) => snippetOf([text], wantedIn(query)) !== undefined;

test.each([
  ["studied", "the study"],
  ["study", "They studied it"],
  ["running", "the runs"],
  ["Resistenz", "Insulinresistenz"],
  ["Insulin", "Insulinresistenz"],
  ["Wirkung", "Die Nebenwirkungen sind selten"],
  ["Störungen", "eine Schlafstörung"],
  ["Zucker", "Blutzucker"],
  ["Häuser", "das Haus"],
  ["grünem", "grüner Tee"],
])("%s finds %s", (query, text) => expect(finds(query, text)).toBe(true));

test.each([
  ["Kniearthrose", "osteoarthritis of the knee"],
  ["Rückenschmerzen", "low back pain"],
  ["Rueckenschmerzen", "low back pain"],
  ["Insulinresistenz", "insulin resistance"],
  ["Blutdruck", "blood pressure"],
  ["Nebenwirkungen", "adverse events"],
  ["Akupunktur", "acupuncture"],
  ["chronische", "chronic"],
  ["randomisierte", "randomised"],
  ["Physiotherapie", "physiotherapy"],
  ["Hämoglobin", "haemoglobin"],
  ["Osteoporose", "osteoporosis"],
  ["Schwangerschaftsdiabetes", "diabetes in pregnancy"],
  ["Schlafqualität", "quality of sleep"],
  ["Kindern", "children"],
  ["Hilft Bewegung bei Brustkrebs?", "exercise and breast cancer"],
])("every part of the German %s is found in the English %s", (query, text) => {
  const words = wordsIn(text);
  const wanted = wantedIn(query);
  expect(wanted.filter((one) => !words.some((word) => finding([one], word, true).length > 0))).toEqual([]);
  expect(wanted).not.toEqual([]);
});

test.each([
  ["Leber", "the life of people"],
  ["poet", "pot"],
  ["pot", "poets"],
  ["guest", "gust"],
  ["liver", "where the people live"],
  ["corner", "a field of corn"],
  ["trial", "the industrial age"],
])("%s does not find %s", (query, text) => expect(finds(query, text)).toBe(false));

test("case, composition, spelled-out umlauts and ligatures hide no word", async () => {
  const spelledOut = (text: string) =>
    text.replaceAll("ä", "ae").replaceAll("ö", "oe").replaceAll("ü", "ue").replaceAll("ß", "ss");
  const alike = (text: string) => {
    for (const other of [text.toUpperCase(), text.normalize("NFD"), spelledOut(text), text.replaceAll("fi", "ﬁ")])
      expect([finds(text, other), finds(other, text)]).toEqual([true, true]);
  };
  await fc.assert(fc.property(word, alike), { seed: 1, numRuns: 300 });
});

test("a term holds nothing that FTS5 could read as syntax", async () => {
  const plain = (text: string) => {
    for (const wanted of wantedIn(text)) expect(matcherOf(wanted)).toMatch(/^\(("[a-z\d\P{ASCII}]+"\*?( OR )?)+\)$/u);
  };
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string(), (any, ascii) => plain(any + ascii)),
    { seed: 2 },
  );
});

test("a common word is indexed a few times only", () => {
  expect(bagOf([`the ${"rat ".repeat(1000)}`, "the cat"])).toBe(`the ${"rat ".repeat(7)}cat `);
});
