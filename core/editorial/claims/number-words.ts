import { fraction } from "./figures.ts";
import { type Mention, mentionAt } from "./mention.ts";
import { VOCABULARIES, type Vocabulary } from "./vocabulary.ts";

interface Word {
  text: string;
  start: number;
  end: number;
  /** The numbers that it is put together from; none if it is no number word. */
  values: number[];
  /** An ordinal or the like, with which a number ends. */
  derived: boolean;
}

const LONGEST_WORD = 60;
const REACH = 30;
const PER = /\b(?:per|pour)[ -]$/i;
const PRONOUN_BEFORE =
  /\b(?:no|the|this|that|which|any|each|every|some|new|only|last|another|day|one[ -](?:by|to|on))[ -]$/i;
const PRONOUN_AFTER =
  /^(?:['’]s|[.,;:]|$|[- ](?:of|another|can|could|may|might|must|should|would|who|that|which|way|reason|such|hand|off)\b)/i;
/** "One kind of insole" and "one possible reason" say "a", and "one-sided" is no count either. */
const ONE_AS_ARTICLE =
  /^(?:(?: (?:possible|likely|important|major|other|common|special))? (?:kind|sort|type|form|version|variant|aspect|thing|example|explanation|possibility|reason|limitation|weakness|drawback|problem|caveat|exception)\b|[- ](?:sided|tailed|(?:by|to|on)[- ]one|after (?:the other|another)|and the same)\b)/i;
/** "In one group ... in the other" tells two apart, and counts nothing. */
const ONE_OF_TWO = /^ (?:group|arm|trial|study)\b[^.]*\bthe other\b/i;
/** "Second, ..." and "third party", with a bar where the ordinal stands. */
const NO_RANK = /(?:^|[.!?] )\|,|\|[- ](?:party|parties|hand)\b/;
const AND_A_HALF =
  /(?<![\p{L}\d.,])(?:anderthalb|([\p{L}\d]{1,20}?)(?:[ -]and[ -]a[ -]half|einhalb| et demie?| e mezz[oa]))(?!\p{L})/giu;
const HALF_OF_SCALE =
  /(?<!\p{L})(?:half an?|(?:eine[mnr]? )?halben?|(?:un )?demi|mezzo)(?=[ -](?:m|b|tr)ill?i(?:on|ard))/giu;
const SHARE_BEFORE = /\b(?:by|nearly|almost|about|around|roughly|over|under|than) $/i;
const UNIT_AFTER = /^ (?:prozent|pour ?cent|per ?cento)/i;

/** Numbers written in words: cardinals, ordinals and fractions. */
export function wordMentions(text: string, language: string): Mention[] {
  const vocabulary = VOCABULARIES.get(language.split("-")[0] ?? "");
  if (!vocabulary) return [];
  const words = wordsOf(text, vocabulary);
  const mentions: Mention[] = [];
  for (let index = 0; index < words.length; ) {
    const run = numberAt(text, words, index, vocabulary);
    const next = words[index + run.length];
    const part = next && adjoins(text, run.at(-1), next) ? vocabulary.parts.get(next.text) : undefined;
    const isFraction = next && part && isNumerator(run, part, text.slice(next.end, next.end + REACH), next.text);
    const numerator = run[0]?.text === "a" ? 1 : totalOf(run);
    if (isFraction) mentions.push(spanning([...run, next], fraction(numerator, part)));
    else mentions.push(...runMentions(text, run, vocabulary));
    index += run.length + (isFraction ? 1 : 0);
  }
  return mentions;
}

/** "Two and a half", "zweieinhalb", and the start of "half a million". */
export function halfMentions(text: string, language: string): Mention[] {
  const mixed = [...text.matchAll(AND_A_HALF)].flatMap((match) => {
    const [, written = "1"] = match;
    const whole = wordMentions(written, language)[0]?.gives[0] ?? written;
    return /^\d+$/.test(whole) ? [mentionAt(match, [`${whole}.5`])] : [];
  });
  return [...mixed, ...Array.from(text.matchAll(HALF_OF_SCALE), (match) => mentionAt(match, ["0.5"]))];
}

function wordsOf(text: string, vocabulary: Vocabulary): Word[] {
  const known = new Map<string, Pick<Word, "values" | "derived">>();
  return Array.from(text.matchAll(/[\p{L}\p{M}]+/gu), ({ 0: written, index }) => {
    const word = written.toLowerCase().normalize();
    const reading = known.get(word) ?? readWord(word, vocabulary);
    known.set(word, reading);
    return { text: word, start: index, end: index + written.length, ...reading };
  });
}

function readWord(word: string, vocabulary: Vocabulary): Pick<Word, "values" | "derived"> {
  if (word.length > LONGEST_WORD || vocabulary.loose.has(word)) return { values: [], derived: false };
  const stems = vocabulary.endings
    .filter(([ending]) => ending.test(word))
    .map(([ending, stem]) => word.replace(ending, stem));
  const readings = [word, ...stems].map((stem) => piecesOf(stem, vocabulary));
  return { values: readings.find((values) => values) ?? [], derived: !readings[0] };
}

function piecesOf(word: string, vocabulary: Vocabulary): number[] | undefined {
  const { cardinals, compounds } = vocabulary;
  const value = cardinals.get(word);
  if (value !== undefined) return [value];
  for (let length = compounds ? word.length - 1 : 0; length > 1; length--) {
    const head = cardinals.get(word.slice(0, length));
    const tail = head === undefined ? undefined : piecesOf(word.slice(length).replace(/^und/, ""), vocabulary);
    if (head !== undefined && tail) return [head, ...tail];
  }
}

/** The words from `index` on that make up one number, or that word alone. */
function numberAt(text: string, words: Word[], index: number, { and }: Vocabulary): Word[] {
  const run = words.slice(index, index + 1);
  for (let last = run[0]; last?.values.length && !last.derived; last = run.at(-1)) {
    const ahead = words.slice(index + run.length, index + run.length + 3);
    const joiner = ahead[0]?.text === and ? ahead.shift() : undefined;
    const [next, beyond] = ahead;
    if (!next || !adjoins(text, last, joiner ?? next) || (joiner && !adjoins(text, joiner, next))) break;
    const scaleBeyond = beyond && adjoins(text, next, beyond) ? (beyond.values[0] ?? 0) : 0;
    if (!continues(last, next, joiner?.text, scaleBeyond)) break;
    run.push(...(joiner ? [joiner, next] : [next]));
  }
  return run;
}

function continues(last: Word, next: Word, joiner: string | undefined, scaleBeyond: number): boolean {
  const [before = 0, value] = [last.values.at(-1), next.values[0]];
  if (!value) return false;
  if (before >= 100) return value > before ? !joiner : value < before && scaleBeyond < before;
  if (joiner) return joiner === "et" && before >= 20 && (value === 1 || value === 11);
  if (value >= 100 || (last.text === "quatre" && value === 20)) return true;
  if (last.text === "dix") return value >= 7 && value <= 9;
  return before >= 20 && value < (/^(?:soixante|vingt)$/.test(last.text) ? 20 : 10);
}

function adjoins(text: string, left: Word | undefined, right: Word): boolean {
  return left !== undefined && /^[\s‐‑-]$/.test(text.slice(left.end, right.start));
}

function totalOf(run: Word[]): number {
  const terms: number[] = [];
  for (const word of run) {
    for (const value of word.values) {
      const multiplies = value >= 100 || (word.text.startsWith("vingt") && terms.at(-1) === 4);
      let factor = 0;
      while (multiplies && (terms.at(-1) ?? value) < value) factor += terms.pop() ?? 0;
      terms.push((factor || 1) * value);
    }
  }
  return terms.reduce((sum, term) => sum + term, 0);
}

/** "a third of" is a fraction and "a third trial" is not. */
function isNumerator(run: Word[], part: number, after: string, partWord: string): boolean {
  if (run[0]?.text === "a") return /^(?: of\b|[.,;]|$)/.test(after) && partWord !== "half";
  return run.every(({ values, derived }) => values.length > 0 && !derived) && totalOf(run) < part;
}

function runMentions(text: string, run: Word[], { loose, parts }: Vocabulary): Mention[] {
  const [first] = run;
  if (!first) return [];
  const [part, looseValue] = [parts.get(first.text), loose.get(first.text)];
  if (/^an?$/.test(first.text)) return [spanning(run, [], ["article"])];
  if (looseValue !== undefined) return [spanning(run, [], [String(looseValue)])];
  if (first.values.length === 0 && !part) return [];

  const [before, after] = [
    text.slice(Math.max(0, first.start - REACH), first.start),
    text.slice(first.end, first.end + REACH),
  ];
  if (first.values.length === 0 && part) {
    const isShare =
      /^(?:half (?:of|the|an?)|hälfte|moitié|metà)(?!\p{L})/iu.test(first.text + after) ||
      (SHARE_BEFORE.test(before) && first.text === "half" && !after.startsWith("-"));
    const isPeriod = /(?:first|second|last|latter|other|erste|zweite|première|seconde|prima|seconda)n? $/i.test(before);
    return [spanning(run, isShare && !isPeriod ? fraction(1, part) : [], fraction(1, part))];
  }
  const value = String(totalOf(run));
  if (run.length > 1) return [spanning(run, [value])];
  if (value === "100" && PER.test(before)) return [];
  if (first.text === "one" && !PRONOUN_BEFORE.test(before) && !PRONOUN_AFTER.test(after)) {
    const countsNothing = ONE_AS_ARTICLE.test(after) || ONE_OF_TWO.test(text.slice(first.end, first.end + 4 * REACH));
    return [{ ...spanning(run, countsNothing ? [] : [value, "article"]), gives: [value] }];
  }
  if (first.text === "second" && /(?:\d|\bper|\bone|\bsplit)[ -]$/i.test(before)) return [];
  const isLoose =
    (value === "1" && !UNIT_AFTER.test(after)) ||
    (Number(value) >= 1e6 && !/\ba $/i.test(before)) ||
    (first.derived && NO_RANK.test(`${before}|${after}`));
  return [spanning(run, isLoose ? [] : [value], [value])];
}

function spanning(run: Word[], needs: string[], alsoGives: string[] = []): Mention {
  return { start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0, needs, gives: [...needs, ...alsoGives] };
}
