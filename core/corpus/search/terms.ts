const WORD = /[\p{L}\p{N}]+/gu;
/** Letters that Unicode does not take apart. */
const SPELLED_OUT: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const ENDING = /(?<=\p{L}{3})(?:ies|ern|e[nr]?s?|y|(?<!s)s)$/u;
const MAX_TERM_LENGTH = 40;
/** A shorter term would be the start of too many words. */
const MIN_PREFIX_LENGTH = 5;
const MAX_QUERY_TERMS = 16;
/** Keeps a row of the index below D1's 2 MB, at up to three bytes a character. */
const MAX_BAG_LENGTH = 600_000;

/** The one normaliser, for stored text and queries: no case, accent, ligature or common ending, and `ü`, `ue` and `u` alike. */
export function termsOf(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[ßæœøłđıς]/g, (letter) => SPELLED_OUT[letter] ?? letter)
    .replace(/([aou])e+/g, "$1");
  return (folded.match(WORD) ?? []).map((word) => word.slice(0, MAX_TERM_LENGTH).toWellFormed().replace(ENDING, ""));
}

/** A text as it is indexed. A term stands once more each time its count trebles, so a common word costs a search little. */
export function bagOf(texts: string[]): string {
  const counts = new Map<string, number>();
  for (const text of texts) for (const term of termsOf(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const repeated = Array.from(counts, ([term, count]) => `${term} `.repeat(count.toString(3).length));
  return repeated.join("").slice(0, MAX_BAG_LENGTH).toWellFormed();
}

export function queryTerms(query: string): string[] {
  return [...new Set(termsOf(query))].slice(0, MAX_QUERY_TERMS);
}

/** What another form of the word may have become: an `s` of its own is taken for an ending in "Preis", and kept in "Preise". */
function otherForm(term: string): string {
  return /\p{L}{3}(?<!s)s$/u.test(term) ? term.slice(0, -1) : `${term}s`;
}

/** A query's term as FTS5 reads it. It holds only letters and digits, so nothing in it can be syntax. */
export function matcherOf(term: string): string {
  return `("${term}"${term.length >= MIN_PREFIX_LENGTH ? "*" : ""} OR "${otherForm(term)}")`;
}

/** Whether a query's term finds this term of a text, as `matcherOf` has the index decide. */
export function finds(wanted: string, term: string): boolean {
  const isOwnForm = wanted.length >= MIN_PREFIX_LENGTH ? term.startsWith(wanted) : term === wanted;
  return isOwnForm || term === otherForm(wanted);
}
