import type { Answer, Quote } from "../../../d1/schema/fact-check.ts";
import { pageAt, runningText, spanOfQuote } from "../../corpus/quotes.ts";
import { isTranscribed } from "../../corpus/transcription/pages.ts";
import { sentenceEnds } from "../claims/sentences.ts";

/** A shorter quote shows nothing. A longer one, or more of them, would hold any number. */
export const QUOTES = { minCharacters: 20, minWords: 3, maxCharacters: 600, most: 4 };

export const MAX_OMISSIONS = 3;

export const NO_ANSWER: Answer = { verdict: null, reason: "", quotes: [], notFound: [] };

/** What the checker said of a claim: by source id, and under `CLOSING` what it said in view of the whole article's evidence. */
export type Answers = ReadonlyMap<string, Answer>;
export const CLOSING = "closing";

/** A source as the checker gets it. */
export interface Text {
  id: string;
  title: string;
  language: string | null;
  pages: string[];
  /** Whether its pages have numbers that a reader can look up. */
  paged: boolean;
  /** Only its abstract is stored, or only some pages of a scan. */
  abridged?: boolean;
  /** Its stored authors, journal and date, on one line. */
  record?: string;
  /** The disputed part of its verified extraction. All the rest is in the text. */
  extraction?: string;
}

/** A run of words that goes on for longer on one side of a quote is a table, and is cut. */
const LONGEST_REST = 600;
/** An empty line ends a sentence, unless a colon leads over it or it goes on in lower case. */
const PARAGRAPH_END = /(?<![:\s])[^\S\n]*\n[^\S\n]*\n\s*(?![\s\p{Ll}])/u;
/** What parts the cells of a table's row, or a cell from its heads. */
const CELL_EDGE = " | ";

/** How far a quote may be widened. A table's row is whole in itself, and no part of a sentence beside it. */
function reachOf(text: string, start: number, end: number): { from: number; to: number; isRow: boolean } {
  const [from, to] = [Math.max(0, start - LONGEST_REST), Math.min(text.length, end + LONGEST_REST)];
  const [above, below] = [text.slice(from, start).split("\n"), text.slice(end, to).split("\n")];
  const [head = "", tail = ""] = [above.pop(), below.shift()];
  const isRow = `${head}${text.slice(start, end)}${tail}`.includes(CELL_EDGE);
  /** The length of the lines up to the nearest row, each with its line break. */
  const lengthOf = (lines: string[]) => {
    const row = isRow ? 0 : lines.findIndex((line) => line.includes(CELL_EDGE));
    return (row < 0 ? lines : lines.slice(0, row)).reduce((sum, line) => sum + line.length + 1, 0);
  };
  return { from: start - head.length - lengthOf(above.reverse()), to: end + tail.length + lengthOf(below), isRow };
}

/** Finds a quote, and with it the rest of its sentences: "It is not true that" may stand just before it. */
export function quoteIn(source: Text, given: string, language: string): Quote | undefined {
  const span = spanOfQuote(source.pages, given);
  const about = { source: source.id, language };
  if (!span) {
    const { record } = source;
    const isRecord = record && spanOfQuote([record], given);
    return isRecord ? { ...about, page: null, before: "", quote: record, after: "", record: true } : undefined;
  }
  const { text, start, end } = span;
  const { from, to, isRow } = reachOf(text, start, end);
  const left = `${text.slice(from, start)}${text.charAt(start)}`.split(PARAGRAPH_END);
  const right = `${text.charAt(end - 1)}${text.slice(end, to)}`.split(PARAGRAPH_END);
  const before = runningText(left.at(-1)?.slice(0, -1) ?? "").trimStart();
  const quote = runningText(text.slice(start, end));
  const after = runningText(right[0]?.slice(1) ?? "").trimEnd();

  const passage = before + quote + after;
  const ends = isRow ? [passage.length] : sentenceEnds(passage, language);
  const first = ends.findLast((at) => at <= before.length);
  const last = (ends.find((at) => at >= before.length + quote.length) ?? 0) - before.length - quote.length;
  const isCutBefore = first === undefined && left.length === 1 && from > 0 && text[from - 1] !== "\n";
  const isCutAfter = last === after.length && right.length === 1 && to < text.length && text[to] !== "\n";
  const touched = source.paged ? source.pages.slice(span.page - 1, pageAt(source.pages, end - 1)) : [];
  return {
    ...about,
    ...(touched.some(isTranscribed) && { transcribed: true }),
    page: source.paged ? span.page : null,
    before: isCutBefore ? before.replace(/^\S*/, "…") : before.slice(first),
    quote,
    after: isCutAfter ? after.replace(/\S*$/, "…") : after.slice(0, last).trimEnd(),
  };
}

/** Looks for each of the checker's quotes in the source. What is kept is the source's wording, not the checker's. */
export function readAnswer(
  said: Pick<Answer, "verdict" | "reason" | "figures" | "instead"> & { quotes: string[] },
  source: Text,
  language: string,
): Answer {
  const looked = [...new Set(said.quotes)]
    .slice(0, QUOTES.most)
    .map((given) => ({ given, found: quoteIn(source, given, language) }));
  return {
    verdict: said.verdict,
    reason: said.reason.slice(0, 500),
    quotes: [...new Map(looked.flatMap(({ found }) => (found ? [[found.quote, found]] : []))).values()],
    notFound: looked.filter(({ found }) => !found).map(({ given }) => given.slice(0, 200)),
    figures: said.figures,
    instead: said.instead?.slice(0, QUOTES.maxCharacters) || undefined,
  };
}

/** A glossary entry is its own quote, so no model has to find one. Whether it bears a claim out is a closing question. */
export function entryAnswer({ id, title, pages, language }: Text): Answer {
  const quote = `${title}: ${runningText(pages.join(" ")).trim()}`;
  const quotes = [{ source: id, language: language ?? "en", page: null, before: "", quote, after: "" }];
  return { verdict: "partly", reason: "", quotes, notFound: [] };
}
