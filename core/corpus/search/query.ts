import { englishReadings, isGermanFiller } from "./german.ts";
import { asEnglish, matcherOf, type Wanted, wantedOf, wordsIn } from "./terms.ts";

const MAX_QUERY_WORDS = 16;

interface Query {
  /** For each of its words, what the index is asked. */
  matchers: string[];
  /** What a snippet should show. */
  wanted: Wanted[];
}

const joined = (operator: string, matchers: string[]) => `(${matchers.join(` ${operator} `)})`;

/** Each word finds its own forms and, if it is German, what it means in English. */
export function readQuery(text: string): Query {
  const all = [...new Set(wordsIn(text))];
  const meant = all.filter((word) => !isGermanFiller(word));
  const isGerman = meant.slice(0, MAX_QUERY_WORDS).some((word) => englishReadings(word).length > 0);
  const words = (isGerman ? meant : all).slice(0, MAX_QUERY_WORDS).map((word) => {
    const own = wantedOf(word);
    const readings = englishReadings(word).map((reading) =>
      reading.map((meaning) => meaning.map((phrase) => phrase.split(" ").map(asEnglish))),
    );
    const ofPhrase = (phrase: Wanted[]) => joined("AND", phrase.map(matcherOf));
    const ofMeaning = (meaning: Wanted[][]) => joined("OR", meaning.map(ofPhrase));
    const [parts = [[]], ...others] = readings;
    return {
      matcher: joined("OR", [matcherOf(own), ...readings.map((reading) => joined("AND", reading.map(ofMeaning)))]),
      wanted: parts.map((meaning) => [...own, ...meaning.flat(2), ...others.flat(4)]),
    };
  });
  return { matchers: words.map(({ matcher }) => matcher), wanted: words.flatMap(({ wanted }) => wanted) };
}
