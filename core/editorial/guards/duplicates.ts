import { parseBody, wordingOf } from "../format/syntax-tree.ts";

/** What is kept of an article to recognise a repeat of it. `sourceIds` are in order of first citation. */
export interface Likeness {
  title: string;
  keyword: string;
  sourceIds: string[];
  sketch: string;
}

const SLOTS = 128;
const SLOT_WIDTH = 2;
const PHRASE_WORDS = 3;
/** Changing one word in ten leaves some 55% of the phrases shared; two texts on one subject share far fewer. */
const SAME_TEXT = 0.4;
const SAME_TITLE = 0.8;
export const SAME_TEXT_REASON = "nearly the same text";

/** A min-hash of the body's three-word phrases, 256 characters long. Sketches are stored, so the hash must not change. */
export function sketchOf(body: string): string {
  const words = wordsOf(wordingOf(parseBody(body)));
  if (words.length === 0) return "";
  const starts = words.slice(0, Math.max(1, words.length - PHRASE_WORDS + 1));
  const phrases = starts.map((_, start) => fnv1a(words.slice(start, start + PHRASE_WORDS).join(" ")));
  return Array.from({ length: SLOTS }, (_, slot) => {
    const seed = mix(slot + 1);
    const least = phrases.reduce((min, phrase) => Math.min(min, mix(phrase ^ seed)), Infinity);
    return (least % 36 ** SLOT_WIDTH).toString(36).padStart(SLOT_WIDTH, "0");
  }).join("");
}

/** The first existing article that the candidate repeats. The reason completes "It has …". */
export function duplicateOf<T extends Likeness>(
  candidate: Likeness,
  existing: T[],
): { article: T; reason: string } | undefined {
  const keyword = keywordKey(candidate.keyword);
  const title = titleShape(candidate.title);
  const tests: [string, (other: Likeness) => boolean][] = [
    ["the same source", (other) => sameSource(candidate.sourceIds, other.sourceIds)],
    ["the same keyword", (other) => keyword !== "" && keyword === keywordKey(other.keyword)],
    ["nearly the same title", (other) => sameTitle(title, titleShape(other.title))],
    [SAME_TEXT_REASON, (other) => sharedPhrases(candidate.sketch, other.sketch) >= SAME_TEXT],
  ];
  for (const [reason, matches] of tests) {
    const article = existing.find(matches);
    if (article) return { article, reason };
  }
}

function sameSource(ours: string[], theirs: string[]): boolean {
  return ours.length > 0 && (ours[0] === theirs[0] || ours.every((id) => theirs.includes(id)));
}

function keywordKey(keyword: string): string {
  return wordsOf(keyword).toSorted().join(" ");
}

function titleShape(title: string) {
  const words = wordsOf(title);
  const letters = ` ${words.join(" ")} `;
  const trigrams = new Set(Array.from({ length: letters.length - 2 }, (_, start) => letters.slice(start, start + 3)));
  return { trigrams, numbers: words.filter((word) => /\d/.test(word)).join(" ") };
}

// "Budget 2027 approved" is not "Budget 2026 approved", however alike the letters are.
function sameTitle(a: ReturnType<typeof titleShape>, b: ReturnType<typeof titleShape>): boolean {
  if (a.numbers !== b.numbers) return false;
  return a.trigrams.intersection(b.trigrams).size / a.trigrams.union(b.trigrams).size >= SAME_TITLE;
}

function sharedPhrases(a: string, b: string): number {
  let equal = 0;
  for (let at = 0; at < a.length; at += SLOT_WIDTH) if (a[at] === b[at] && a[at + 1] === b[at + 1]) equal++;
  return equal / SLOTS;
}

/** Words without case or accents, with ä as ae and ß as ss. Scripts without spaces count each character as a word. */
export function wordsOf(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/([aou])\u0308/g, "$1e")
    .replaceAll("ß", "ss")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ");
  return folded.match(/[\p{L}\p{N}]+[+#]*/gu) ?? [];
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** MurmurHash3's finaliser, which stands in for a random permutation. */
function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
