import { GERMAN_FILLERS, GERMAN_WORDS } from "./german-words.ts";
import { STEMMERS } from "./stems.ts";

/** What one part of a German word is in English: any of these words or phrases. */
type Meaning = string[];

const MIN_PART_LENGTH = 3;
/** A shorter part that the list lacks is more likely a chance ending than a loanword. */
const MIN_UNKNOWN_LENGTH = 5;
const MIN_LOANWORD_LENGTH = 6;
const MAX_PARTS = 3;

const ENDINGS: [german: RegExp, english: string[]][] = [
  [/isch(e[mnrs]?)?$/, ["ic", "ical"]],
  [/isiert(e[mnrs]?)?$/, ["ized", "ised"]],
  [/iert(e[mnrs]?)?$/, ["ed", "ated", "led"]],
  [/ierung(en)?$/, ["ation"]],
  [/ität(en)?$/, ["ity"]],
  [/är(e[mnrs]?)?$/, ["ar", "ary"]],
  [/ell(e[mnrs]?)?$/, ["al"]],
  [/ien?$/, ["y", "ia"]],
  [/osen?$/, ["osis", "ose"]],
  [/ysen?$/, ["ysis"]],
  [/(?<=[ae]n)z(en)?$/, ["ce", "cy"]],
  [/ismus$/, ["ism"]],
  [/ome?$/, ["oma", "ome"]],
  [/ik(a|um)$/, ["ic"]],
  [/(?<=ion|or|ent|ur)en$/, [""]],
];

/** `ü`, `ue` and `u` are one letter here, as in the index. */
const folded = (word: string) =>
  word
    .normalize("NFD")
    .replaceAll("\u0308", "")
    .replace(/([aou])e/g, "$1");

function readList() {
  const entries = GERMAN_WORDS.trim()
    .split(/; |\n/)
    .map((entry) => {
      const [german = "", english = ""] = entry.split(": ");
      return { german: folded(german), english: english.split(", ") };
    });
  return {
    byWord: new Map(entries.map(({ german, english }) => [german, english])),
    byStem: Map.groupBy(entries, ({ german }) => STEMMERS.german(german)),
    fillers: new Set(GERMAN_FILLERS.trim().split(/\s/).map(folded)),
  };
}

let list: ReturnType<typeof readList> | undefined;
const theList = () => (list ??= readList());

export const isGermanFiller = (word: string): boolean => theList().fillers.has(folded(word));

function listed(word: string): Meaning | undefined {
  const { byWord, byStem } = theList();
  const key = folded(word);
  // A compound's first part may end in a linking s, which is no inflection to the stemmer.
  const exact = byWord.get(key) ?? byWord.get(key.replace(/s$/, ""));
  const stem = STEMMERS.german(key);
  return exact ?? (stem.length >= MIN_PART_LENGTH ? byStem.get(stem)?.flatMap(({ english }) => english) : undefined);
}

/** How English would spell a word from Latin or Greek: `Akupunktur` is `acupunctur`, which stems like `acupuncture`. */
function respelled(word: string): Meaning {
  if (word.length < MIN_LOANWORD_LENGTH) return [];
  const [ending, english = [""]] = ENDINGS.find(([german]) => german.test(word)) ?? [];
  const start = ending ? word.replace(ending, "") : word;
  const latin = start.replace(/k(?![eiy])|z/g, "c").replace(/(?<=en)ci(?=a|$)/, "ti");
  const starts = new Set([latin.replace(/[äö]/g, "e"), latin.replaceAll("ä", "ae").replaceAll("ö", "oe")]);
  return [...starts].flatMap((one) => english.map((end) => one + end)).filter((spelling) => spelling !== word);
}

/** The split with the fewest letters that the list does not explain, and among those the fewest parts. */
function split(word: string, most: number): { parts: Meaning[]; unknown: number } | undefined {
  const whole = listed(word);
  if (whole) return { parts: [whole], unknown: 0 };
  const asLoanword = (part: string) => ({ parts: [[part, ...respelled(part)]], unknown: part.length });
  const splits = [];
  for (let at = MIN_PART_LENGTH; most > 1 && at <= word.length - MIN_PART_LENGTH; at++) {
    const [start, end] = [word.slice(0, at), word.slice(at)];
    const [first, last] = [listed(start), listed(end)];
    const loan = (part: string) => (part.length >= MIN_UNKNOWN_LENGTH ? asLoanword(part) : undefined);
    const before = last && (split(start, most - 1) ?? loan(start));
    const after = first && loan(end);
    if (before) splits.push({ parts: [...before.parts, last], unknown: before.unknown });
    else if (after) splits.push({ parts: [first, ...after.parts], unknown: after.unknown });
  }
  return splits.sort((a, b) => a.unknown - b.unknown || a.parts.length - b.parts.length)[0];
}

/** The ways to read a German word in English. In each, a text must have all the meanings: `Knieschmerzen` is knee and pain. */
export function englishReadings(word: string): Meaning[][] {
  const found = split(word, MAX_PARTS);
  const loanword = respelled(word);
  return [...(found ? [found.parts] : []), ...(loanword.length > 0 ? [[loanword]] : [])];
}
