import { readNumbers } from "./read-numbers.ts";
import { unitAt } from "./units.ts";

/** A text, and the language by which its numbers are read: "1.500" is 1.5 in English and 1500 in German. */
interface Wording {
  text: string;
  language: string;
}

const LONGEST_UNIT = 20;
const DECREASE = new RegExp(
  String.raw`(?<!\p{L})(?:f[ae]ll|drop|decreas|declin|reduc|lower|less|fewer|los[est]|shr[aiu]nk|below|down|short|cut|` +
    "s[aiu]nk|gesunken|senk|gesenkt|fiel|weniger|geringer|niedriger|tiefer|kürzer|reduz|verring|verlor|rückgang|abnahme|" +
    "baiss|diminu|rédu|moins|perd|cal[oa]|rid[ou]|meno)",
  "iu",
);

/** The claim's numbers, as it writes them, that the evidence does not state, or only in another unit. Nothing is worked out. */
export function missingNumbers(claim: Wording, evidence: Wording[]): string[] {
  return numbersNotIn(claim, statedValues(evidence));
}

/** The numbers of a text, each with the unit that follows it. */
function quantitiesIn({ text: written, language }: Wording) {
  const text = visible(written);
  return readNumbers(text, language).map((mention) => {
    const { start, end } = mention;
    const { unit = "", length = 0 } = unitAt(text.slice(end, end + LONGEST_UNIT)) ?? {};
    return { ...mention, unit, number: text.slice(start, end), withUnit: text.slice(start, end + length) };
  });
}

/** The units in which some texts state each value, to check many claims against. An empty one is a bare number. */
export type Stated = Map<string, Set<string>>;

export function statedValues(evidence: Wording[]): Stated {
  const stated: Stated = new Map();
  for (const { gives, unit } of evidence.flatMap(quantitiesIn))
    for (const value of gives) stated.set(value, (stated.get(value) ?? new Set<string>()).add(unit));
  return stated;
}

/** As `missingNumbers`, against evidence that is already read. A bare number fits any unit, since a table names that in its head. */
export function numbersNotIn(claim: Wording, stated: Stated): string[] {
  // "Fell by 4" says in words what a source's "−4" says with a sign.
  const signs = DECREASE.test(visible(claim.text)) ? ["", "-"] : [""];
  const missing = quantitiesIn(claim).flatMap(({ needs, unit, number, withUnit }) => {
    const units = needs.flatMap((value) => signs.flatMap((sign) => [...(stated.get(sign + value) ?? [])]));
    if (units.length === 0) return needs.length > 0 ? [number] : [];
    return unit === "" || units.includes("") || units.includes(unit) ? [] : [withUnit];
  });
  return [...new Set(missing)];
}

/** Without invisible characters, and with full-width digits as plain ones. */
function visible(text: string): string {
  return text.replace(/\p{Cf}/gu, "").replace(/[０-９％]/g, (wide) => wide.normalize("NFKC"));
}
