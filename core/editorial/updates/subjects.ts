import { hashOf } from "../../base/ids.ts";
import { STEMMERS } from "../../corpus/search/stems.ts";
import { wordsOf } from "../guards/duplicates.ts";
import { FRAME } from "../guards/same-question.ts";

/** Words that any paper has, whatever it is about. */
const COMMON =
  `not no nor but also than then these those their they them has have had been being into over under between among during after
  before both each all any other more most less only such who when where while however per via versus without within
  new first one two three four five six ten year month week day time long short term high low large small
  abstract background objective aim purpose method result conclusion introduction discussion design setting outcome measure
  trial randomised randomized controlled control placebo double single blind blinded clinical pilot prospective retrospective
  cohort review systematic meta analysis protocol survey report sample group patient participant subject people adult
  treatment treat therapy intervention efficacy safety compare comparison significant significantly difference change baseline
  mean score data use using based associated association evaluate assess include total primary secondary follow found percent
  nicht kein keine auch aber nach aus durch ohne unter zwischen wird werden wurde wurden waren als mehr weniger nur noch
  neu neue jahr jahre monat woche tag hintergrund ziel methode ergebnis ergebnisse gruppe patienten teilnehmer menschen
  behandlung therapie vergleich versuch untersuchung randomisiert kontrolliert prozent`.split(/\s+/);

const MIN_LETTERS = 3;
/** A word that stands so often in a paper's opening names its subject, even if the title does not. */
const OFTEN = 3;
const OPENING = 3000;
const MAX_PAPER_TERMS = 32;

// Which language a word is in is not known, so every word passes both stemmers.
const stemOf = (word: string) => STEMMERS.german(STEMMERS.english(word));
const UNTELLING = new Set([...FRAME, ...COMMON].map(stemOf));

/** The words that say what a text is about, in order. They are hashed, so that the index keeps no name after an erasure. */
export function termsIn(text: string): string[] {
  return wordsOf(text)
    .filter((word) => word.length >= MIN_LETTERS && /\p{L}/u.test(word))
    .map(stemOf)
    .filter((stem) => !UNTELLING.has(stem))
    .map((stem) => hashOf(stem).slice(0, 10));
}

/** What a paper or an article is about. `heading` is the part that its title or keyword names. */
export interface Subject {
  heading: string[];
  terms: string[];
}

export function subjectOfPaper({ title, keywords }: { title: string; keywords: string[] }, text: string): Subject {
  const heading = termsIn(title);
  const frequent = [...Map.groupBy(termsIn(text.slice(0, OPENING)), (term) => term)]
    .filter(([, uses]) => uses.length >= OFTEN)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([term]) => term);
  const terms = new Set([...heading, ...frequent, ...termsIn(keywords.join(" "))]);
  return { heading, terms: [...terms].slice(0, MAX_PAPER_TERMS) };
}

/** The titles of its sources let a paper find an article that is written in another language. */
export function subjectOfArticle(article: { title: string; keyword: string }, sourceTitles: string[]): Subject {
  const terms = termsIn([article.title, article.keyword, ...sourceTitles].join(" "));
  return { heading: termsIn(article.keyword), terms };
}

/** Whether two texts share two telling words, or one that both put in their heading. */
export function sharesSubject(one: Subject, other: Subject): boolean {
  const shared = new Set(one.terms).intersection(new Set(other.terms));
  return shared.size >= 2 || one.heading.some((term) => other.heading.includes(term));
}
