import { writeArticle } from "../../core/editorial/format/article-file.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";

const VOCABULARY = 50_000;
const MODULUS = 2_147_483_647;
const SYLLABLES = ["b", "d", "f", "g", "k", "l", "m", "p", "r", "t"].flatMap((start) =>
  ["a", "i", "o", "u"].map((end) => start + end),
);
const STUDY = { sections: 6, paragraphs: 2, sentences: 5, words: 20, sources: 8 };
const HOUR_MS = 3_600_000;

const times = <T>(length: number, make: (n: number) => T): T[] => Array.from({ length }, (_, n) => make(n));

/** An invented word. The lower its rank, the commoner and the shorter it is. */
export function wordAt(rank: number): string {
  const syllable = SYLLABLES[rank % SYLLABLES.length] ?? "";
  return rank < SYLLABLES.length ? syllable : syllable + wordAt(Math.floor(rank / SYLLABLES.length));
}

/** Gives so many words at each call. The word of rank n comes 1/n as often as the first, as in real text. */
export function wordsFrom(seed: number): (count: number) => string {
  let state = seed * 7919 + 1;
  const word = () => {
    state = (state * 48_271) % MODULUS;
    return wordAt(Math.floor(VOCABULARY ** (state / MODULUS)));
  };
  return (count) => times(count, word).join(" ");
}

/** A paper of 6,000 words, a sentence of 20 on each line. */
export function samplePaper(number: number): string {
  const words = wordsFrom(number);
  return `Sample paper ${number}\n\n${times(300, () => `The ${words(18)} results.`).join("\n")}`;
}

/** The file of a cleared study: 1,200 words on eight sources, with a citation and a quote for each of its 60 sentences. */
export function sampleStudy(number: number): { slug: string; content: string } {
  const words = wordsFrom(number);
  const slug = `study-${number}`;
  const published = new Date(Date.UTC(2020, 0) + number * HOUR_MS).toISOString();
  const cited: number[] = [];
  const sentence = () => {
    cited.push((cited.length % STUDY.sources) + 1);
    return `The ${words(STUDY.words - 1)} [${cited.at(-1)}].`;
  };
  const paragraph = () => times(STUDY.sentences, sentence).join(" ");
  const body = times(STUDY.sections, () => [`## On ${words(3)}`, ...times(STUDY.paragraphs, paragraph)]).flat();
  const meta = {
    slug,
    published,
    title: `Sample study ${number}: ${words(5)}`,
    description: `A sample of what eight invented papers have to say on ${words(8)}.`,
    desk: "studies",
    image: { id: `i_${number.toString(16)}`, alt: words(8), origin: "generated" as const },
    sources: times(STUDY.sources, (n) => ({
      n: n + 1,
      id: `s_${number}x${n}`,
      title: words(10),
      doi: `10.5555/sample.${number}.${n}`,
      authors: times(3, () => words(2)),
      year: 2019,
      retrieved: published,
    })),
    evidence: cited.map((n, marker) => ({ markers: [marker], quotes: [{ n, text: words(25), page: n }] })),
  };
  return { slug, content: writeArticle(sampleArticle(meta, body.join("\n\n"))) };
}
