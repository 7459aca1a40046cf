import { chunksOf } from "../../core/base/chunks.ts";
import { oneLine } from "../../core/base/one-line.ts";
import { missingNumbers } from "../../core/editorial/claims/numbers.ts";
import { splitClaims } from "../../core/editorial/claims/split.ts";
import type { Draft } from "../../core/editorial/draft.ts";
import { escaped } from "../../core/editorial/escaped.ts";
import { COPYING } from "../../core/editorial/guards/copying.ts";
import { wordsOf } from "../../core/editorial/guards/duplicates.ts";
import { countedFromToday } from "../../core/editorial/guards/old-sources.ts";

export interface ReadSource {
  id: string;
  title: string;
  text: string;
}

const SENTENCES = 9;
const SENTENCES_PER_PARAGRAPH = 3;
const ABOUT = "A rehearsal article, assembled from its source's own sentences.";
/** A guard refuses an article that is nearly all copied, so a rehearsal takes a short extract and says what it is. */
const MOST_COPIED_WORDS = 240;
const NOTE = [
  "A rehearsal made this article without a model.",
  "It copies sentences, and cannot write its own.",
  "Open a citation to see its quote.",
  "Code has found each quote in its source.",
  "It has also compared the figures.",
  "With a key, Claude writes in plain words.",
  "It rounds figures and explains terms.",
  "It says what the sources leave open.",
  "A fact checker then judges every sentence.",
  "What fails goes back to the writer.",
  "What still fails waits for a person.",
];
/** How a rehearsal opens the sentence that dates an old source. */
export const DATES_FROM = { en: "The source dates from", de: "Die Quelle stammt von" };
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** A text's first sentences that read like prose, or its first words if none does. */
export function sentencesOf(text: string, most: number): string[] {
  const plain = text.slice(0, 20_000).replace(/^\[page \d+\]$/gm, "");
  const all = [...segmenter.segment(plain)].map(({ segment }) => oneLine(segment));
  const prose = all.filter((sentence) => sentence.length >= 40 && sentence.length <= 400 && /[.!?。]$/.test(sentence));
  return prose.length > 0 ? prose.slice(0, most) : [oneLine(plain).slice(0, 300).toWellFormed()];
}

function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\s+\S*$/, "")}…`.toWellFormed();
}

export function slugOf(title: string): string {
  const words =
    title
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}/gu, "")
      .replaceAll("ß", "ss")
      .match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 8).join("-").slice(0, 80).replace(/-$/, "");
}

/** A sentence of a source, and that source's id. */
interface Passage {
  source: string;
  quote: string;
}

const cited = ({ source, quote }: Passage) => `${escaped(quote)} [@${source}]`;

/** The claims that the fact check would make of a piece of a draft. */
export function claimsIn(body: string, language: string): string[] {
  return splitClaims({ meta: { title: "", description: "", language }, body }).map(({ text }) => text);
}

/** German or English, by the commonest words. */
export function languageOf(text: string): string {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return count(/ (der|die|das|und|ist) /g) > count(/ (the|and|of|is|was) /g) ? "de" : "en";
}

/** The article's language, and those that its sources may be in. */
interface Languages {
  ours: string;
  theirs?: string[];
}

// The rehearsal cannot translate, so a German "1,5" in an English article would not match its source.
function lacksNumbers(text: string, quotes: string[], { ours, theirs = ["en", "de"] }: Languages): boolean {
  const evidenceIn = (language: string) => quotes.map((text) => ({ text, language }));
  return theirs.some((language) => missingNumbers({ text, language: ours }, evidenceIn(language)).length > 0);
}

/** Whether a source's own sentence would stay one claim in an article, and pass as such. */
export function canStand(passage: Passage, languages: Languages): boolean {
  const { quote } = passage;
  const claims = claimsIn(`${cited(passage)} ${cited(passage)}`, languages.ours);
  return (
    claims.length === 2 &&
    claims[0] === quote &&
    quote.split(" ").length > 3 &&
    !lacksNumbers(quote, [quote], languages)
  );
}

const wordCount = (texts: string[]) => wordsOf(texts.join(" ")).length;

/** As many as may be copied, taken from each source in turn. */
function extractOf(passages: Passage[]): Passage[] {
  const bySource = Map.groupBy(passages, ({ source }) => source);
  const turnOf = (passage: Passage) => bySource.get(passage.source)?.indexOf(passage) ?? 0;
  const inTurn = passages.toSorted((a, b) => turnOf(a) - turnOf(b));
  const fitting = inTurn.filter(
    (_, n) => n === 0 || wordCount(inTurn.slice(0, n + 1).map(({ quote }) => quote)) <= MOST_COPIED_WORDS,
  );
  return passages.filter((passage) => fitting.includes(passage));
}

/** As much of the note as makes a quarter of the article. */
function noteOn(passages: Passage[]): string[] {
  const copied = wordCount(passages.map(({ quote }) => quote));
  return copied < COPYING.words ? [] : NOTE.filter((_, n) => 3 * wordCount(NOTE.slice(0, n)) < copied);
}

/** An article made of some of these sentences, each of them cited. */
export function draftFrom(topic: string, offered: Passage[], category: string, languages: Languages): Draft {
  const passages = extractOf(offered);
  const paragraphs = [...chunksOf(passages.map(cited), SENTENCES_PER_PARAGRAPH), noteOn(passages)].filter(
    ({ length }) => length > 0,
  );
  const quotes = passages.map(({ quote }) => quote);
  const sayable = (...texts: string[]) => texts.find((text) => text && !lacksNumbers(text, quotes, languages));
  const lead = quotes.join(" ");
  const title = sayable(cut(topic, 120), cut(quotes[0] ?? "", 120)) ?? "A rehearsal article";
  const subject = sayable(topic) ?? topic.replace(/\S*\d\S*/g, "").trim();
  return {
    title,
    description: sayable(cut(lead.length >= 80 ? lead : `${lead} ${ABOUT}`, 160)) ?? ABOUT,
    slug: slugOf(subject) || slugOf(passages[0]?.source ?? ""),
    category,
    keyword: cut((subject || title).split(/\s+/).slice(0, 5).join(" "), 90),
    body: paragraphs.map((paragraph) => paragraph.join(" ")).join("\n\n"),
  };
}

/** An article made of a source's first sentences, leaving out those that would not pass the fact check. */
export function assembleDraft({ id, title, text }: ReadSource, category: string, language = "en"): Draft {
  const passages = sentencesOf(text, 3 * SENTENCES).map((quote) => ({ source: id, quote }));
  const languages = { ours: language, theirs: [languageOf(text)] };
  const sound = passages.filter((passage) => canStand(passage, languages));
  return draftFrom(title, (sound.length > 0 ? sound : passages).slice(0, SENTENCES), category, languages);
}

/** The same for a source that is no longer news. It opens with the source's date, and counts nothing from today. */
export function assembleDatedDraft(source: ReadSource, date: string, category: string, language = "en"): Draft {
  const timeless = sentencesOf(source.text, 3 * SENTENCES).filter((sentence) => !countedFromToday(sentence));
  const title = countedFromToday(source.title) ? (timeless[0] ?? "") : source.title;
  const draft = assembleDraft({ ...source, title, text: timeless.join("\n\n") }, category, language);
  const wording = language.startsWith("de") ? "de" : "en";
  const month = date.includes("-") ? "long" : undefined;
  const when = new Date(date).toLocaleDateString(wording, { month, year: "numeric", timeZone: "UTC" });
  return { ...draft, body: `${DATES_FROM[wording]} ${when} [@${source.id}].\n\n${draft.body}` };
}
