import { STEMMERS } from "../../corpus/search/stems.ts";
import { wordsOf } from "./duplicates.ts";

/** Words that frame a question without changing its subject, as `wordsOf` spells them. */
export const FRAME = new Set(
  `a an the and or of on in at to for from by with as is are was be been do does did can could may will would should it its
  this that there what which how much well whether if you your we our really actually about against
  help helps helpful work works effect effects effective effectiveness affect affects impact influence benefit benefits good
  lower lowers reduce reduces improve improves relieve relieves study studies research evidence science say says show shows known
  der die das den dem des ein eine einer einen einem eines und oder von vom auf im am an zu zum zur fuer bei beim mit als ist
  sind war es man sie du ihr dein kann koennen laesst sich was wie wirklich tatsaechlich ob ueber gegen hat haben
  hilft helfen wirkt wirken wirkung wirksam wirksamkeit nutzen nuetzt nuetzen bringt bringen einfluss beeinflusst gut
  senkt senken verringert verringern verbessert verbessern lindert lindern studie studien forschung sagen sagt zeigen zeigt`.split(
    /\s+/,
  ),
);
/** What German puts between the parts of a compound, or a stem has lost. */
const MAX_JOINT = 2;

type Stemmer = (word: string) => string;

function subjectOf(question: string): string[] {
  const words = wordsOf(question.replace(/\p{L}['’]s\b/gu, (ending) => ending.charAt(0)));
  return [...new Set(words.filter((word) => !FRAME.has(word)))];
}

/** Whether a word is two others in one, as "Grüntee" is "grüner Tee". */
function joins(word: string, first: string, second: string, stemOf: Stemmer): boolean {
  const head = stemOf(first);
  const starts = Array.from({ length: MAX_JOINT + 1 }, (_, joint) => head.length + joint);
  return word.startsWith(head) && starts.some((start) => stemOf(word.slice(start)) === stemOf(second));
}

/** The words, with each compound taken apart that the others spell as two. */
function stemsBeside(words: string[], others: string[], stemOf: Stemmer): Set<string> {
  const pairs = others.slice(1).map((second, n) => [others[n] ?? "", second] as const);
  return new Set(words.flatMap((word) => pairs.find((pair) => joins(word, ...pair, stemOf)) ?? [word]).map(stemOf));
}

/** Whether two topics have the same subjects, however they are put. One more subject, such as "in children", makes another question. */
export function sameQuestion(one: string, other: string): boolean {
  const [ours, theirs] = [subjectOf(one), subjectOf(other)];
  const areAlike = (stemOf: Stemmer) =>
    stemsBeside(ours, theirs, stemOf).symmetricDifference(stemsBeside(theirs, ours, stemOf)).size === 0;
  return ours.length > 0 && Object.values(STEMMERS).some(areAlike);
}
