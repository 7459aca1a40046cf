import * as fc from "fast-check";
import { expect, test } from "vitest";
import { missingNumbers } from "./numbers.ts";

/** Each side is English unless it starts with a language tag and a colon. */
function missing(claim, evidence) {
  const wording = (side) => {
    const [, language = "en", text] = /^(?:([a-z]{2}(?:-[A-Z]{2})?): )?(.*)$/s.exec(side);
    return { text, language };
  };
  return missingNumbers(wording(claim), [wording(evidence)]);
}

test.each([
  ["de: 1,5 mg", "1.50 mg"],
  ["de-CH: 1'000, 2’000, 3 000, 4.000 und 5.25", "1,000 or 2000 or 3,000 or 4,000 or 5.25"],
  ["de: 1.234,5 und 0,05", "1,234.5 and p = .05"],
  ["de: zwölf Prozent", "12 per cent"],
  ["10% or 12%", "10–12%"],
  ["12%", "Women, n (%) 6 (12)"],
  ["de: dreihundertvierundzwanzig", "Three hundred and twenty-four"],
  ["97, 71 and 280", "fr: quatre-vingt-dix-sept, soixante et onze, deux cent quatre-vingts"],
  ["2,028 and 180", "it: duemilaventotto, centottanta"],
  ["100 and 200", "between one hundred and two hundred"],
  ["the 21st and the third", "de: der einundzwanzigste und die 3."],
  ["the fifth", "fr: le cinquième"],
  ["the 20th", "it: il ventesimo"],
  ["de: 2,5 Milliarden, 3 Mio. und eine Billion", "$2.5bn, 3,000,000 and a trillion"],
  ["2 million to 3 million", "2-3 million"],
  ["de: am 11.07.1909", "July 11, 1909"],
  ["de: am 4. März 2020", "2020-03-04"],
  ["4 March 2020", "3/4/20"],
  ["from 1998 to 2000", "1998 and 1999–00"],
  ["de: um 14.30 Uhr und um 9 Uhr", "2:30 p.m. and 9am"],
  ["de: zwei Drittel, die Hälfte und 1½", "2/3, 50% and 1.5"],
  ["a quarter of them, then a third", "de: 25 Prozent und ein Drittel"],
  ["half a million", "500,000"],
  ["de: eine halbe Milliarde", "500 million"],
  ["de: anderthalb Jahre", "one and a half years"],
  ["2.5 years", "de: zweieinhalb Jahre"],
  ["3 × 10⁶ cells per m²", "3 million cells"],
  ["de: minus 4 Grad", "−4 °C"],
  ["It took 11 weeks in one group and 12 weeks in the other", "11 weeks and 12 weeks"],
  ["It fell by 4", "a change of −4"],
  ["de: eine zwölfwöchige Studie der Phase 3", "a 12-week phase III trial"],
  ["One of the first, and no one minds. Second, a third party may.", "nothing"],
  ["de: Ein Arzt und eine Ärztin achten auf Millionen", "nothing"],
  ["One kind of insole helped, and one possible explanation is its shape", "nothing"],
  ["They had one-to-one lessons, one after the other, and a one-sided test", "nothing"],
  ["de: Eine Art Einlage half zum einen einer der Gruppen, ein und derselben wie einst", "nothing"],
  ["one year", "a year"],
  ["de: 5 Milligramm für zwölf Wochen", "5 mg/day in a 12-wk trial"],
  ["after 6 months", "Pain | Exercise / 6 m | 3.1"],
  ["de: nach 3 und nach 6 Monaten", "at 3 and 6 m"],
  ["after 12 months", "the 12 m follow-up"],
  ["Pain at 6 m", "pain at 6 months"],
  ["6 metres", "measured at 6 m"],
  ["5 mg", "Dose (mg) | 5 | over 5 weeks"],
  ["5 mg and 10 mg", "5 to 10 mg"],
  ["7 mmHg", "7 mm Hg"],
  ["𝟗𝟗, ٩٨, ⁹⁷ and XCVI weeks", "99, 98, 97 and 96 weeks"],
  ["٣٫٥ kg", "3.5 kg"],
  ["MCI, an IV line and a CD of Elizabeth II", "nothing"],
  ["de: 40 Franken und 3 Millionen Euro", "CHF 40 and €3m"],
  ["$20 or £5", "$10–20, or 5 pounds"],
  ["40 francs", "Price (CHF) | 40"],
  ["de: 400 Grad Fahrenheit", "400°F"],
  ["4.5% with a standard deviation of 6.2", "4.5 ± 6.2%"],
  ["4.5 ± 6.2", "4.5 +/- 6.2"],
])("%s is stated by %s", (claim, evidence) => {
  expect(missing(claim, evidence)).toEqual([]);
});

test.each([
  ["de: 1.500 mg", "1.500 mg", "1.500"],
  ["de: 1,500 mg", "1,500 mg", "1,500"],
  ["5 mg", "15 mg, 1.5 mg or 5.1 mg", "5"],
  ["5 mg", "5 g", "5 mg"],
  ["for 6 months", "They walked 6 m unaided", "6 months"],
  ["after 400 months", "at 400 m", "400 months"],
  ["de: nach zwölf Monaten", "after 12 weeks", "zwölf Monaten"],
  ["a 6-week course", "6 days, at 6 µg", "6-week"],
  ["500", "de: 1 500", "500"],
  ["12%", "12 patients (40%)", "12%"],
  ["12%", "12.4%", "12%"],
  ["de: 2 Billionen", "2 billion", "2 Billionen"],
  ["2 people", "2 million people", "2"],
  ["twenty", "twenty-one", "twenty"],
  ["One patient died", "Two patients died", "One"],
  ["They took one dose of each kind", "They took two doses", "one"],
  ["de: Ein Prozent starb", "2% died", "Ein Prozent"],
  ["-4", "4", "-4"],
  ["It rose by 4", "−4", "4"],
  ["3 June 2020", "3 May 2020", "June"],
  ["de: 03.04.2020", "2020-03-04", "03.04.2020"],
  ["7:30 pm", "7:30 am", "7:30 pm"],
  ["a third of them", "two thirds of them", "a third"],
  ["a third of them", "a quarter of them, or none", "a third"],
  ["a million people", "half a million people", "million"],
  ["de: ein Drittel", "a quarter of them", "ein Drittel"],
  ["two and a half years", "two years", "two and a half"],
  ["for 𝟗𝟗 weeks", "21 weeks", "99"],
  ["for ٩٨ weeks", "21 weeks", "98"],
  ["for ⁹⁷ weeks", "21 weeks", "⁹⁷"],
  ["for XCVI weeks", "21 weeks", "XCVI"],
  ["It hurt Ⅻ workers", "21 workers", "XII"],
  ["It hurt ❾ workers", "21 workers", "❾"],
  ["It hurt 2\u034f1 workers", "2 or 1", "21"],
  ["a phase III trial", "a phase II trial", "III"],
  ["for \u202e21\u202c weeks", "21 weeks", "21 weeks"],
  ["21 weeks", "\u202e21 weeks", "21"],
  ["€48 million", "$48 million", "€48 million"],
  ["40 francs", "40 workers, paid in francs", "40 francs"],
  ["400 °C", "400 °F", "400 °C"],
  ["4.5 kg", "4.5 ± 6.2%", "4.5 kg"],
  ["4.07%", "(4.5%, 4.07 ± 6.01 kg)", "4.07%"],
  ["12 patients", "12% of patients", "12"],
  ["6.01 kg", "4.07 ± 6.01 kg", "6.01 kg"],
  ["10⁶", "10⁵ or 106", "10⁶"],
  ["12345678901234567891", "12345678901234567892", "12345678901234567891"],
])("%s is not stated by %s", (claim, evidence, number) => {
  expect(missing(claim, evidence)).toEqual([number]);
});

test("a number is found in any language's notation, and no other number is", async () => {
  const language = fc.constantFrom("en", "de", "fr", "it", "en-GB");
  const hundredths = fc.integer({ min: -1e9, max: 1e9 });
  const step = fc.oneof(
    fc.constantFrom(
      (n) => n + 1,
      (n) => -n,
      (n) => n * 10,
      (n) => n * 1000,
    ),
    hundredths.map((other) => () => other),
  );
  const side = (n, tag, unit) => `${tag}: x = ${new Intl.NumberFormat(tag).format(n / 100)}${unit}.`;
  await fc.assert(
    fc.property(
      hundredths,
      step,
      language,
      language,
      fc.constantFrom("", "%", " mg"),
      (n, change, ours, theirs, unit) => {
        fc.pre(change(n) !== n);
        expect(missing(side(n, ours, unit), side(n, theirs, unit))).toEqual([]);
        expect(missing(side(change(n), ours, unit), side(n, theirs, unit))).toHaveLength(1);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
