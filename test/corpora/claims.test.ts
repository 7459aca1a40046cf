import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inspectClaims } from "../../cli/inspect-claims.ts";
import { locateQuote } from "../../core/corpus/quotes.ts";
import { bearOut } from "../../core/editorial/claims/arithmetic.ts";
import { missingNumbers, statedValues } from "../../core/editorial/claims/numbers.ts";
import { splitClaims } from "../../core/editorial/claims/split.ts";
import { dataFile, expectedOf } from "./data.ts";

const english = (text) => ({ text, language: "en" });
const isFlagged = (claim, stated) => bearOut(english(claim), { stated }).missing.length > 0;

test("the number check flags no supported claim and a third of the others", () => {
  const flagged = expectedOf("claims-wice").filter(({ claim, file }) =>
    isFlagged(claim, statedValues([english(readFileSync(dataFile("claims-wice", file), "utf8"))])),
  );
  expect(flagged.filter(({ label }) => label === "supported")).toEqual([]);
  expect(flagged.length).toBeGreaterThanOrEqual(47);
});

const trials = () =>
  expectedOf("claims-trials").map(({ file, findings }) => ({
    text: readFileSync(dataFile("claims-trials", file), "utf8"),
    quotes: findings.flatMap(({ evidence }) => evidence),
  }));

test("a report bears out the figures of its own evidence passages", () => {
  const flagged = trials().flatMap(({ text, quotes }) => {
    const stated = statedValues([english(text)]);
    return quotes.filter((quote) => isFlagged(quote, stated));
  });
  expect(flagged.length).toBeLessThanOrEqual(1);
});

test("every evidence quote is found, also those that start inside a word", () => {
  for (const { text, quotes } of trials()) {
    const pages = [text];
    expect(quotes.filter((quote) => !locateQuote(pages, quote))).toEqual([]);
  }
});

test("an abstract's quantities are seldom held against their units in the report, and a swapped unit is caught", () => {
  const QUANTITY = /(?<![\d.,])\d+(?:\.\d+)? (mg|ml|kg|days|weeks|months)\b/g;
  const SWAPS = { mg: "g", ml: "L", kg: "mg", days: "weeks", weeks: "months", months: "years" };
  const alarms = trials().flatMap(({ text }) => {
    const at = text.indexOf("BODY");
    const stated = statedValues([english(text.slice(at))]);
    const quantities = [...text.slice(0, at).matchAll(QUANTITY)].map(([quantity]) => quantity);
    return quantities.map((quantity) =>
      bearOut(english(quantity), { stated }).missing.some(({ figure }) => figure === quantity),
    );
  });
  const caught = trials().flatMap(({ quotes }) =>
    quotes.flatMap((quote) =>
      [...quote.matchAll(QUANTITY)].map(
        ([quantity, unit]) => missingNumbers(english(quantity.replace(unit, SWAPS[unit])), [english(quote)]).length > 0,
      ),
    ),
  );

  expect(alarms.filter(Boolean).length / alarms.length).toBeLessThanOrEqual(0.02);
  expect(caught.filter(Boolean).length / caught.length).toBeGreaterThanOrEqual(0.8);
});

test("each of the made-up figures is borne out, or not, as its line says", async () => {
  const file = dataFile("faults", "files/figures/claims.jsonl");
  const lines = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const reports = await Array.fromAsync(inspectClaims(file));
  expect(reports.map(({ claim, missing_numbers }) => [claim, missing_numbers.length === 0])).toEqual(
    lines.map(({ claim, passes }) => [claim, passes]),
  );
});

test("German ordinals leave seven claims, each cited", () => {
  const body = readFileSync(dataFile("faults", "files/german-ordinals.md"), "utf8");
  const claims = splitClaims({ meta: { title: "", description: "", language: "de" }, body });
  expect(claims.map(({ cites }) => cites)).toEqual(Array(7).fill([1]));
});
