import { STEMMERS } from "./stems.ts";

const WORD = /[\p{L}\p{N}]+/gu;
/** Letters that Unicode does not take apart. */
const SPELLED_OUT: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const ENGLISH_WORD = /^(?:the|and|of|with|for|is|were)$/;
const GERMAN_WORD = /^(?:und|das|mit|ist|nicht|für|bei|eine|sind)$/;
const MAX_WORD_LENGTH = 40;
/** A shorter one would be the start or the end of too many words. */
const MIN_PART_LENGTH = 5;
/** In a shorter stem, `oe` or `ue` is what tells "poet" from "pot" and "guest" from "gust". */
const MIN_UMLAUT_STEM_LENGTH = 6;
/** Snowball cuts more off a long word than off a short one. With this before it, a word is cut as at the end of a compound. */
const ANY_FIRST_PART = "anan";
/** Keeps a row of the index below D1's 2 MB, at up to three bytes a character. */
const MAX_BAG_LENGTH = 600_000;

/** A term of the index that a query looks for, whole or as the start of others. */
interface Pattern {
  term: string;
  isPrefix: boolean;
}

/** One word of a query, which any of its patterns finds. */
export type Wanted = Pattern[];

/** A text's words without case, ligature or accent. Umlauts stay. */
export function wordsIn(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[aou]\u0308/g, (umlaut) => umlaut.normalize())
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[ßæœøłđıς]/g, (letter) => SPELLED_OUT[letter] ?? letter);
  return (folded.match(WORD) ?? []).map((word) => word.slice(0, MAX_WORD_LENGTH).toWellFormed());
}

/** Such a text gets no German terms, by which "liver" would find "live" and "trial" would find "industrial". */
export function isEnglish(words: string[]): boolean {
  const count = (pattern: RegExp) => words.filter((word) => pattern.test(word)).length;
  const german = count(GERMAN_WORD);
  return german < 3 && count(ENGLISH_WORD) > 10 * german;
}

/** A word with `ü` is also written with `ue` and with `u`. */
function spellingsOf(word: string): string[] {
  if (!/[äöü]/.test(word)) return [word];
  return ["e", ""].map((mark) => word.normalize("NFD").replaceAll("\u0308", mark));
}

function withoutUmlauts(stem: string): string {
  return stem.length >= MIN_UMLAUT_STEM_LENGTH ? stem.replace(/([aou])e/g, "$1") : stem;
}

const englishTerm = (spelling: string) => withoutUmlauts(STEMMERS.english(spelling));

/** Backwards, so that FTS5's search by prefix finds the last part of a compound. The mark keeps it apart from English terms. */
const germanTerm = (stem: string) => `§${Array.from(withoutUmlauts(stem)).reverse().join("")}`;

const englishTerms = (word: string) => [...new Set(spellingsOf(word).map(englishTerm))];

function germanTerms(word: string): string[] {
  if (/\d/.test(word)) return [];
  return [...new Set(spellingsOf(word).map((spelling) => germanTerm(STEMMERS.german(spelling))))];
}

/** A text as it is indexed. A term stands once more each time its count trebles, so a common word costs a search little. */
export function bagOf(texts: string[]): string {
  const worded = texts.map(wordsIn);
  // Every word has an English term, so those come first, where a bag that is too long keeps them.
  const counts = [
    ...countTerms(worded, englishTerms),
    ...countTerms(
      worded.filter((words) => !isEnglish(words)),
      germanTerms,
    ),
  ];
  const repeated = counts.map(([term, count]) => `${term} `.repeat(count.toString(3).length));
  return repeated.join("").slice(0, MAX_BAG_LENGTH).toWellFormed();
}

function countTerms(texts: string[][], termsOf: (word: string) => string[]): Map<string, number> {
  const words = new Map<string, number>();
  for (const text of texts) for (const word of text) words.set(word, (words.get(word) ?? 0) + 1);
  const terms = new Map<string, number>();
  for (const [word, count] of words) for (const term of termsOf(word)) terms.set(term, (terms.get(term) ?? 0) + count);
  return terms;
}

function asLastPart(spelling: string): Pattern[] {
  const stem = STEMMERS.german(ANY_FIRST_PART + spelling).slice(ANY_FIRST_PART.length);
  const isTelling = spelling.length >= MIN_PART_LENGTH && stem.length >= MIN_PART_LENGTH - 1;
  return isTelling ? [{ term: germanTerm(stem), isPrefix: true }] : [];
}

/** What finds a word's English forms. */
export function asEnglish(word: string): Wanted {
  return englishTerms(word).map((term) => ({ term, isPrefix: term.length >= MIN_PART_LENGTH }));
}

export function wantedOf(word: string): Wanted {
  const patterns = [
    ...asEnglish(word),
    ...germanTerms(word).map((term) => ({ term, isPrefix: false })),
    ...spellingsOf(word).flatMap(asLastPart),
  ];
  // BM25 would count a term twice that is asked for twice. The later pattern is the wider one.
  return [...new Map(patterns.map((pattern) => [pattern.term, pattern])).values()];
}

/** A query's word as FTS5 reads it. No term holds anything that could be syntax. */
export function matcherOf(wanted: Wanted): string {
  return `(${wanted.map(({ term, isPrefix }) => `"${term}"${isPrefix ? "*" : ""}`).join(" OR ")})`;
}

/** Those of a query's words that find this word of a text, as `matcherOf` has the index decide. */
export function finding(wanted: Wanted[], word: string, inEnglish: boolean): Wanted[] {
  const terms = [...englishTerms(word), ...(inEnglish ? [] : germanTerms(word))];
  const fits = ({ term, isPrefix }: Pattern) => terms.some((one) => (isPrefix ? one.startsWith(term) : one === term));
  return wanted.filter((patterns) => patterns.some(fits));
}

/**
 * Matches every row that has all these words, and some more. That includes a row of format 2 that has not been rebuilt yet,
 * in which a word lacks each `e` after `a`, `o` or `u`, and up to three last letters.
 */
export function matcherOfAll(text: string): string {
  const matchers = wordsIn(text).map((word) => {
    const [spelling = word] = spellingsOf(word);
    const earlier = spelling.replace(/([aou])e+/g, "$1");
    return matcherOf([
      { term: englishTerm(spelling), isPrefix: false },
      { term: earlier.slice(0, Math.max(3, earlier.length - 3)).toWellFormed(), isPrefix: earlier.length > 3 },
    ]);
  });
  return matchers.join(" AND ");
}
