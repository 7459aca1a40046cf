import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, flowing, JSON_TEXT, owned, TIME } from "./columns.ts";
import type { Note } from "./editorial.ts";

/** In the order in which an interview passes them. */
export const INTERVIEW_STAGES = [
  "accepted",
  "research",
  "questions",
  "asked",
  "writing",
  "review",
  "confirmed",
  "publishing",
  "listing",
  "live",
  "withdrawn",
] as const;

export const SILENCES = ["none", "reminded", "resting"] as const;

/** All that is taken from a mail for the stages that follow it. No field can hold a sentence. */
export interface Wishes {
  questions: number;
  form: "formal" | "informal";
  language: string;
  questionsOn: string | null;
  publishOn: string | null;
}

export interface Question {
  text: string;
  /** The note that it rests on, counted from 1. */
  note: number;
}

/** Something that the person wrote: a mail, an attachment, or corrections to our text. */
export interface Writing {
  kind: "answers" | "corrections";
  text: string;
}

/** The interview as the person is shown it. Each passage is in their own wording. */
export interface InterviewText {
  title: string;
  description: string;
  slug: string;
  keyword: string;
  category: string;
  introduction: string;
  exchanges: { question: string; passages: string[] }[];
}

/** One interview's way from a yes to the site. Until it is confirmed, its answers and its text are in this row alone. */
export const interviews = sqliteTable(
  "interviews",
  {
    ...owned,
    id: text().notNull(),
    contactId: text().notNull(),
    organisationId: text().notNull(),
    stage: text({ enum: INTERVIEW_STAGES }).notNull(),
    silence: text({ enum: SILENCES }).notNull().default("none"),
    ...flowing,
    /** The mail in which they said yes. */
    acceptedIn: text(),
    wishes: text(JSON_TEXT).$type<Wishes>().notNull(),
    /** Where their website's address led. */
    home: text(),
    notes: text(JSON_TEXT).$type<(Note & { url: string })[]>().notNull().default([]),
    questions: text(JSON_TEXT).$type<Question[]>().notNull().default([]),
    writings: text(JSON_TEXT).$type<Writing[]>().notNull().default([]),
    /** Whether the operator has said that no more answers will come. */
    complete: integer(FLAG).notNull().default(false),
    text: text(JSON_TEXT).$type<InterviewText>(),
    /** The mail whose link confirms the text, as those of later mails do. Null after a restore. */
    confirmingMail: text(),
    portrait: text(),
    logo: text(),
    articleId: text(),
    dueAt: integer(TIME),
    movedAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("interviews_id").on(t.ownerId, t.id),
    index("interviews_owner").on(t.ownerId),
    index("interviews_stage").on(t.ownerId, t.stage),
    index("interviews_moved").on(t.ownerId, t.stage, t.movedAt),
    index("interviews_contact").on(t.ownerId, t.contactId),
    index("interviews_organisation").on(t.ownerId, t.organisationId),
    index("interviews_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** A live article that has been searched for the names of organisations. */
export const searchedArticles = sqliteTable("searched_articles", { ...owned, articleId: text().notNull() }, (t) => [
  uniqueIndex("searched_articles_id").on(t.ownerId, t.articleId),
]);

/** An organisation was told of an article that names it, or is still to be. */
export const mentions = sqliteTable(
  "mentions",
  {
    ...owned,
    organisationId: text().notNull(),
    articleId: text().notNull(),
    /** When it was told, or until then when it was found. */
    createdAt: integer(TIME).notNull(),
    /** From when it may be told. Null once it has been. */
    tellAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("mentions_pair").on(t.ownerId, t.organisationId, t.articleId),
    index("mentions_untold").on(t.ownerId, t.tellAt).where(sql`tell_at is not null`),
  ],
);

/** A site that may link to ours, and what was seen there. */
export const backlinks = sqliteTable(
  "backlinks",
  {
    ...owned,
    /** The organisation's id, or the host of a referrer that the directory does not know. */
    id: text().notNull(),
    organisationId: text(),
    website: text().notNull(),
    /** A page of theirs from which a visitor came. */
    referrer: text(),
    /** The page that has the link, or had it last. */
    url: text(),
    kind: text({ enum: ["link", "badge"] }),
    foundAt: integer(TIME),
    goneAt: integer(TIME),
    checkAt: integer(TIME).notNull(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("backlinks_id").on(t.ownerId, t.id),
    index("backlinks_check").on(t.ownerId, t.checkAt),
    index("backlinks_found").on(t.ownerId, t.foundAt),
    index("backlinks_listed").on(t.ownerId).where(sql`found_at is not null`),
  ],
);

export type InterviewStage = (typeof INTERVIEW_STAGES)[number];
export type Interview = typeof interviews.$inferSelect;
export type Mention = typeof mentions.$inferSelect;
export type Backlink = typeof backlinks.$inferSelect;
