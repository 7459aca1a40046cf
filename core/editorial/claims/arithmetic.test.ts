import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Derivation } from "../../../d1/schema/fact-check.ts";
import { bearOut } from "./arithmetic.ts";
import { statedValues } from "./numbers.ts";

/** The claim is English unless it starts with "de: ". Without `named`, every quoted figure is tried. */
function reckon(claim: string, quote: string, named?: Derivation[]) {
  const stated = statedValues([{ text: quote, language: "en" }]);
  const wording = { text: claim.replace("de: ", ""), language: claim.startsWith("de: ") ? "de" : "en" };
  const { missing, working } = bearOut(wording, { stated, named, languages: ["en"], counts: [3] });
  return { missing: missing.map(({ figure }) => figure), shown: working.map(({ shown }) => shown) };
}

test.each([
  ["de: Es sank um 53 Prozent", "a change of −53.2%", "−53,2 % ≈ −53 %"],
  ["de: Es sank um gut die Hälfte", "a change of −53.2%", "−53,2 % ≈ −50 %"],
  ["de: nach sechs Monaten", "at 26 weeks", "26 Wochen = 5,979 Monate ≈ 6 Monate"],
  ["de: Sie verloren knapp 900 Gramm", "−0.88 ± 4.51 kg", "−0,88 kg = −880 g ≈ −900 g"],
  ["two weeks", "for 14 days", "14 days = 2 weeks"],
  ["a dose of 0.4 g", "a dose of 400 mg", "400 mg = 0.4 g"],
  ["204 °C", "400 °F", "400 °F = 204.44 °C ≈ 204 °C"],
  ["almost $50 million", "$48.2 million", "48,200,000 $ ≈ 50,000,000 $"],
  ["48 million people", "48,213,000 people", "48,213,000 ≈ 48,000,000"],
  ["about 1,200 patients", "1,143 patients", "1143 ≈ 1200"],
  ["about 2000 people", "1980 people", "1980 ≈ 2000"],
  ["a third of them", "34% of them", "34% ≈ 33.33%"],
  ["de: 12 von 100 Frauen", "12.3% of women", "12,3 % ≈ 12 von 100"],
  ["one in five", "20% of them", "20% = one in five"],
  ["de: fast jede fünfte Frau", "19.2% of women", "19,2 % ≈ jede fünfte"],
  ["Nearly half responded", "47% responded", "47% ≈ 50%"],
  ["de: rund\u00a050\u202fkg", "48 kg", "48 kg ≈ 50 kg"],
  ["Pain fell by at least half in 44%", "43.8% had at least 50% less pain", "43.8% ≈ 44%"],
  ["4.0 kg", "4.04 kg", "4.04 kg ≈ 4 kg"],
  ["glucose of 104 mg/dl", "103.6 mg/dL", "103.6 mg ≈ 104 mg"],
  ["It rose from 18 to 19", "from 18.2 to 19.4", "18.2 ≈ 18"],
])("%s follows from %s", (claim, quote, shown) => {
  expect(reckon(claim, quote)).toEqual({ missing: [], shown: expect.arrayContaining([shown]) });
});

test.each([
  ["trailing zeros count", "50 people", "48 people"],
  ["also after the point", "4.0 kg", "4.07 kg"],
  ["a twentieth at most", "2 kg", "2.4 kg"],
  ["a tenth at most", "about 70%", "62%"],
  ["almost is below", "almost 50%", "50.2%"],
  ["over is above", "more than 53%", "52.8%"],
  ["a denied hedge allows nothing", "no more than 50 people", "53 people"],
  ["the sign stays", "It rose by 53%", "−53.2%"],
  ["also behind a space", "It rose by 12.3%", "a change of − 12.3%"],
  ["half is a figure", "It fell by half", "It fell by 12%"],
  ["never all", "about 100%", "99.6%"],
  ["never none", "0%", "0.2%"],
  ["never no difference", "a risk ratio of 1.0", "RR 0.97"],
  ["nor across it", "a risk ratio of about 1.05", "RR 0.97"],
  ["a p-value", "p = 0.05", "0.052"],
  ["a quoted p-value", "a chance of 0.05", "P=0.052"],
  ["a lower bound", "by 12 points", "(95% CI, 12.2 to 18.4)"],
  ["an upper bound", "by 18 points", "(95% CI: 12.2, 18.4)"],
  ["a bound in brackets", "by 18 points", "15 (12.2–18.4)"],
  ["a bound in the claim", "de: zwischen 12,2 und 18 Punkten", "12.2, or even 18.4"],
  ["a year", "around 2020", "in 2018"],
  ["a dose", "about 2,000 mg", "1,925 mg"],
  ["a dose in grams", "3 g", "They took 3.1 g daily"],
  ["a least value", "about 50 points", "a score of at least 48 points"],
  ["a most value", "de: rund 50 kg", "48 kg at most."],
  ["a limit", "about 50 µg/l", "the limit of 48 µg/l"],
  ["a threshold", "a BMI of 30", "BMI ≥ 29.9"],
  ["deaths", "about 50 people died", "48 people"],
  ["quoted deaths", "about 50 people", "The fire killed 48 people"],
  ["side effects", "de: rund 30 Frauen hatten Nebenwirkungen", "28 women"],
  ["a spread", "about 6 kg", "4.07 ± 6.01 kg"],
  ["another currency", "about €50 million", "$48.2 million"],
  ["a count for money", "about 40 francs", "41 workers"],
  ["a share for a count", "about 50 patients", "48%"],
  ["a count for a share", "about 50%", "48 patients"],
  ["another rate", "500 mg/dl", "0.5 g/L"],
  ["a reversed figure", "\u202e21 weeks", "21 weeks"],
])("%s: %s does not follow from %s", (_, claim, quote) => {
  expect(reckon(claim, quote).missing).toHaveLength(1);
});

test("the reason is given where a quoted figure may not be rounded", () => {
  const stated = statedValues([{ text: "age (58.5 to 60.3 years)", language: "en" }]);
  expect(bearOut({ text: "about 60 years", language: "en" }, { stated }).missing).toEqual([
    { figure: "60", exactKind: "a bound of an interval" },
  ]);
});

test("with a checker, only the figure that it names may be rounded", () => {
  const [claim, quote] = ["about 50%", "12%, 48.2% and 71%"];
  const naming = (...from: string[]) => reckon(claim, quote, [{ figure: "about 50%", how: "rounded", from }]).missing;
  expect([
    reckon(claim, quote, []).missing,
    naming("71%"),
    naming("49%"),
    naming("12%", "48.2%"),
    naming("48.2%"),
  ]).toEqual([["50%"], ["50%"], ["50%"], ["50%"], []]);
});

const TRIAL =
  "On 3 March 2018, 20 soldiers and 23 officers began 12 weeks of it. They lost 4.07 ± 6.01 kg or 880 g. Of 43, 9 left. " +
  "It fell 53.2% or 15.2%. It was repeated in 2021, and 5 years later.";
const calculated = (figure: string, how: Derivation["how"], from: string[]) =>
  reckon(`It was ${figure}.`, TRIAL, [{ figure, how, from }]);

test.each<[string, Derivation["how"], string[], string]>([
  ["52 people", "sum", ["20", "23", "9"], "20 + 23 + 9 = 52"],
  ["3.2 kg", "difference", ["4.07 kg", "880 g"], "4.07 kg − 880 g = 3.19 kg ≈ 3.2 kg"],
  ["38 percentage points", "difference", ["53.2%", "15.2%"], "53.2% − 15.2% = 38%"],
  ["3.5 times", "ratio", ["53.2%", "15.2%"], "53.2% ÷ 15.2% = 3.5"],
  ["21%", "share", ["9", "43"], "9 ÷ 43 = 20.93% ≈ 21%"],
  ["3 years", "difference", ["2021", "2018"], "2021 − 2018 = 3 years"],
  ["2026", "date", ["2021", "5 years"], "2021 + 5 years = 2026"],
  ["26 May 2018", "date", ["3 March 2018", "12 weeks"], "2018-03-03 + 12 weeks = 2018-05-26"],
])("%s is a %s of %j", (figure, how, from, shown) => {
  expect(calculated(figure, how, from)).toEqual({ missing: [], shown: [shown] });
});

test.each<[string, string, Derivation["how"], string[]]>([
  ["a wrong result", "44 people", "sum", ["20", "23"]],
  ["an allowance", "about 50 people", "sum", ["20", "23", "9"]],
  ["an operand that is not quoted", "44 people", "sum", ["21", "23"]],
  ["one operand twice", "40 people", "sum", ["20", "20"]],
  ["units that do not go together", "892 g", "sum", ["880 g", "12 weeks"]],
  ["a count and a weight", "900 g", "sum", ["880 g", "20"]],
  ["a spread", "10.08 kg", "sum", ["4.07", "6.01"]],
  ["a result in another unit", "52 kg", "sum", ["20", "23", "9"]],
  ["a share above the whole", "478%", "share", ["43", "9"]],
  ["a wrong date", "27 May 2018", "date", ["3 March 2018", "12 weeks"]],
  ["a date that is not quoted", "2024", "date", ["2019", "5 years"]],
  ["a wrong count", "four trials", "count", []],
])("%s fails", (_, figure, how, from) => {
  expect(calculated(figure, how, from).missing).not.toEqual([]);
});

test("the cited sources can be counted", () => {
  expect(reckon("all three trials", "nothing", [{ figure: "three", how: "count", from: [] }]).missing).toEqual([]);
});

test("a figure passes if, and only if, a quoted one is within its allowance", async () => {
  const GRAMS = { g: 1, kg: 1000 };
  const unit = fc.constantFrom("g", "kg");
  // In whole thousandths of a gram, so that this side has no floating point.
  const allows = (real: bigint, said: bigint, step: bigint, hedge: string) => {
    const distance = real > said ? real - said : said - real;
    if (!hedge) return 2n * distance <= step && 20n * distance <= said;
    if ((hedge === "almost " && real > said) || (hedge === "over " && real < said)) return false;
    return 10n * distance <= said;
  };
  const outcomes = new Set<boolean>();
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.integer({ min: 1000, max: 999_999 }), unit), { minLength: 1, maxLength: 4 }),
      fc.oneof(fc.integer({ min: 800, max: 1200 }), fc.integer({ min: 995, max: 1005 })),
      fc.nat(3),
      fc.constantFrom("", "about ", "almost ", "over "),
      unit,
      (quoted, perMille, decimals, hedge, ours) => {
        const reals = quoted.map(([thousandths, unit]) => BigInt(thousandths * GRAMS[unit]));
        const written = ((Number(reals[0]) * perMille) / 1e6 / GRAMS[ours]).toFixed(decimals);
        const step = BigInt(10 ** (3 - decimals) * GRAMS[ours]);
        const said = BigInt(written.replace(".", "")) * step;
        const quote = quoted.map(([thousandths, unit]) => `It weighed ${thousandths / 1000} ${unit}.`).join(" ");
        const passes = reckon(`It weighed ${hedge}${written} ${ours}.`, quote).missing.length === 0;
        expect(passes).toBe(reals.some((real) => allows(real, said, step, hedge)));
        outcomes.add(passes);
      },
    ),
    { seed: 1, numRuns: 600 },
  );
  expect(outcomes.size).toBe(2);
});
