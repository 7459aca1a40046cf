import { finding, isEnglish, type Wanted, wordsIn } from "./terms.ts";

const PASSAGE = /\S[^\n]{0,280}(?=\s|$)/g;
/** A book is searched for its best passage only so far, once any has been found. */
const ENOUGH_PASSAGES = 400;

/** `finding`, which stems each word only once. */
function finderOf(wanted: Wanted[], inEnglish: boolean): (word: string) => Wanted[] {
  const known = new Map<string, Wanted[]>();
  return (word) => {
    const found = known.get(word) ?? finding(wanted, word, inEnglish);
    known.set(word, found);
    return found;
  };
}

/** The first passage that holds the most of the wanted words; undefined if none holds any. */
export function snippetOf(pages: string[], wanted: Wanted[]): { page: number; text: string } | undefined {
  const [inEnglish, inOthers] = [finderOf(wanted, true), finderOf(wanted, false)];
  let best: { page: number; text: string; score: number } | undefined;
  let seen = 0;
  for (const [n, page] of pages.entries()) {
    const find = isEnglish(wordsIn(page)) ? inEnglish : inOthers;
    for (const [text] of page.matchAll(PASSAGE)) {
      const score = new Set(wordsIn(text).flatMap(find)).size;
      if (score > (best?.score ?? 0)) best = { page: n + 1, text, score };
      if (best && (best.score === wanted.length || ++seen > ENOUGH_PASSAGES)) return best;
    }
  }
  return best;
}
