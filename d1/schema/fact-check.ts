import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { JSON_TEXT, owned } from "./columns.ts";

export const VERDICTS = [
  "supported",
  "partly",
  "contradicted",
  "unsupported",
  "no_claim",
  "silent",
  "not_a_definition",
] as const;

/** Words that code has found in a source. With `before` and `after` they make up whole sentences, as they stand there. */
export interface Quote {
  source: string;
  language: string;
  page: number | null;
  before: string;
  quote: string;
  after: string;
  /** It is the source's stored authors, journal and year, and no passage of its text. */
  record?: true;
  /** It stands on a page that a model has transcribed. */
  transcribed?: true;
}

export const CALCULATIONS = ["sum", "difference", "ratio", "share", "count", "date"] as const;

/** How the checker says that a claim's figure follows from quoted ones. Code repeats it. */
export interface Derivation {
  figure: string;
  how: "rounded" | (typeof CALCULATIONS)[number];
  from: string[];
}

/** How code got from the quotes to a figure that they do not state as it stands. */
export interface Working {
  /** As the claim writes it, such as "about 15%". */
  figure: string;
  how: "rounded" | "converted" | (typeof CALCULATIONS)[number];
  /** Figures and signs only, so that it reads in any language: "15.2% ≈ 15%", "20 + 23 = 43". */
  shown: string;
}

/** A finding, harm or limit of a source that the article lacks, and that would change a reader's conclusion. */
export interface Omission {
  point: string;
  quote: Quote;
}

/** What the checker said of one claim, after code has looked for its quotes. */
export interface Answer {
  verdict: (typeof VERDICTS)[number] | null;
  reason: string;
  quotes: Quote[];
  /** What it gave as quotes and is not in the source. */
  notFound: string[];
  figures?: Derivation[];
  /** The model's reason, where it declined to answer. */
  declined?: string;
  /** Where it fails: a wording that the whole source would bear out. */
  instead?: string;
  /** The source was not read again. The claim has to say the same as this, which an earlier check accepted with these quotes. */
  carried?: { claim: string; context?: string };
  /** Only in the answer that is kept for an article and one of its sources as a whole. */
  omissions?: Omission[];
}

/** Each answer of the checker is stored as it comes, so that no claim is paid for twice. */
export const answers = sqliteTable(
  "answers",
  {
    ...owned,
    /** Of the claim and of what it was checked against. */
    id: text().notNull(),
    answer: text(JSON_TEXT).$type<Answer>().notNull(),
    tries: integer().notNull(),
    /** Of the evidence that was shown, where that was not a whole source. */
    basis: text().notNull(),
  },
  (t) => [uniqueIndex("answers_id").on(t.ownerId, t.id)],
);

/**
 * What a statement rests on. `cited`: sources. `explained`: glossary entries only. `assessment` stands in the assessment
 * block and `label` where nothing can be cited, so both rest on the article's checked claims. `uncited` may state no fact.
 */
export type StatementKind = "cited" | "explained" | "assessment" | "label" | "uncited";

export type Place = "title" | "searchTitle" | "description" | "keyword" | "slug" | "alt" | "heading" | "body" | "table";

export interface CheckedClaim {
  key: string;
  text: string;
  /** Checks of the first two stored formats have neither `kind` nor `place`. */
  kind?: StatementKind;
  place?: Place;
  working?: Working[];
  /** The sources of which it rightly says that they do not report something. There is no quote for that. */
  silent?: string[];
  /** Which of the body's citations are its own, counted from 0. */
  markers: number[];
  quotes: Quote[];
  /** Why it fails. Empty if it passes. */
  faults: { code: string; message: string }[];
  /** The checker's wording for a claim that fails against its one source. */
  instead?: string;
  /** The person who let it pass despite its faults. */
  overruledBy?: string;
}

/** The result of one fact check. Overruling makes a new one. */
export const checks = sqliteTable(
  "checks",
  {
    ...owned,
    id: text().notNull(),
    claims: text(JSON_TEXT).$type<CheckedClaim[]>().notNull(),
    omissions: text(JSON_TEXT).$type<Omission[]>().notNull().default([]),
  },
  (t) => [uniqueIndex("checks_id").on(t.ownerId, t.id)],
);

export const translations = sqliteTable(
  "translations",
  { ...owned, id: text().notNull(), text: text().notNull() },
  (t) => [uniqueIndex("translations_id").on(t.ownerId, t.id)],
);
