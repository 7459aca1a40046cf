import { type Mention, mentionAt } from "./mention.ts";
import { unitAt } from "./units.ts";

const LETTERS = /(?<![\p{L}\p{N}])(?:[IVXLCDM]{1,15}|[ivxlcdm]{3,15})(?![\p{L}\p{N}])/gu;
const WELL_FORMED = /^M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})$/;
const VALUES: Record<string, number> = { I: 1, V: 5, X: 10, L: 50, C: 100, D: 500, M: 1000 };
const RANK_BEFORE = /(?:phase|type?|stage|grade?|stadium|class|klasse|stufe)[ -]$/i;
/** As in CI, MD, MCI, IV and XL, which are mostly no numbers. */
const ABBREVIATION = /^(?:[CDM].{1,2}|L.|IV|XL|XXX?)$/;
const NAME_BEFORE = /\p{Lu}\p{L}* $/u;
const REACH = 24;

/** Roman numerals. One that may as well be an abbreviation, or part of a name, is evidence but needs none. */
export function romanMentions(text: string): Mention[] {
  return [...text.matchAll(LETTERS)].flatMap((match) => {
    const letters = match[0].toUpperCase();
    if (!WELL_FORMED.test(letters)) return [];
    const before = text.slice(Math.max(0, match.index - REACH), match.index);
    const after = text.slice(match.index + letters.length, match.index + letters.length + REACH);
    const isRank = RANK_BEFORE.test(before) && /^[IVX]+$/.test(match[0]);
    const isMeasure = letters.length > 1 && /^ ?%|^ per ?cent|^ prozent/i.test(after);
    const hasUnit = letters.length > 1 && /^ \p{L}{4}/u.test(after) && unitAt(after) !== undefined;
    const value = String(sumOf(letters));
    if (isRank || isMeasure || (hasUnit && match[0] !== "mix")) return mentionAt(match, [value]);
    if (letters.length === 1 || letters !== match[0]) return [];
    if (ABBREVIATION.test(letters)) return /^[IVX]+$/.test(letters) ? mentionAt(match, [], [value]) : [];
    return mentionAt(match, NAME_BEFORE.test(before) && /^[IVX]+$/.test(letters) ? [] : [value], [value]);
  });
}

function sumOf(letters: string): number {
  const values = Array.from(letters, (letter) => VALUES[letter] ?? 0);
  return values.reduce((sum, value, n) => sum + (value < (values[n + 1] ?? 0) ? -value : value), 0);
}
