import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, flowing, JSON_TEXT, owned, TIME } from "./columns.ts";

/** Of the latest revision. An earlier one may be live meanwhile. */
export const ARTICLE_STATES = [
  "working",
  "waiting",
  "scheduled",
  "rejected",
  "queued",
  "live",
  "draft",
  "down",
] as const;

export const articles = sqliteTable(
  "articles",
  {
    ...owned,
    id: text().notNull(),
    slug: text().notNull(),
    state: text({ enum: ARTICLE_STATES }).notNull(),
    revision: integer().notNull(),
    title: text().notNull(),
    category: text().notNull(),
    keyword: text().notNull(),
    /** Each cited source's address, or its id where it has none. */
    sourceIds: text(JSON_TEXT).$type<string[]>().notNull(),
    /** The ids of the sources that any of its revisions cites. */
    cites: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    sketch: text().notNull(),
    /** The revision that `article_index` has. */
    indexedRevision: integer(),
    /** Whether code has looked for older articles that could link to it. */
    linksOffered: integer(FLAG).notNull().default(false),
    task: text(),
    runId: text(),
    createdAt: integer(TIME).notNull(),
    publishedAt: integer(TIME),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("articles_id").on(t.ownerId, t.id),
    uniqueIndex("articles_slug").on(t.ownerId, t.slug),
    index("articles_owner").on(t.ownerId),
    index("articles_state").on(t.ownerId, t.state),
    index("articles_published").on(t.ownerId, t.publishedAt),
    index("articles_unindexed").on(t.ownerId).where(sql`indexed_revision is not revision`),
  ],
);

export const revisions = sqliteTable(
  "revisions",
  {
    ...owned,
    articleId: text().notNull(),
    number: integer().notNull(),
    author: text().notNull(),
    note: text().notNull(),
    /** The paths on this site that it links to. */
    links: text(JSON_TEXT).$type<string[]>().notNull(),
    createdAt: integer(TIME).notNull(),
    /** Markdown with front matter. */
    content: text().notNull(),
  },
  (t) => [uniqueIndex("revisions_number").on(t.ownerId, t.articleId, t.number)],
);

/** In the order in which an article passes them. */
export const STAGES = [
  "topic-gate",
  "category-gate",
  "research",
  "write",
  "polish",
  "check",
  "correct",
  "overrule-gate",
  "check-gate",
  "illustrate",
  "image-gate",
  "sign-gate",
  "live-gate",
  "scheduled",
  "clearance",
  "cleared",
  "dropped",
] as const;
export type Stage = (typeof STAGES)[number];

/** All that decides an assignment's next stage. */
export interface Progress {
  passed: Stage[];
  /** What the last fact check, or a person after it, found. */
  findings: "none" | "omitted" | "failed" | "sent-back";
  /** How often the writer may still correct. */
  rounds: number;
  /** Whether code drew the image, or a model found no lettering in it. */
  imageVetted: boolean;
  /** Whether it was edited in a way that takes a person's approval on any desk. */
  edited: boolean;
  /** Nobody waits for it, so its roles ask in batches. */
  planned?: boolean;
  /** A claim rests on a transcribed page, so a person sees the fact check on any desk. */
  transcribed?: boolean;
  /** The hash of its claims, if it has an assessment. */
  toSign?: string;
  /** The last that was given. It holds while its `basis` is `toSign`. */
  signature?: Signature;
  base?: Base;
}

/** The earlier revision with which a gate compares the present one. It is on the site, or a person has read it, or neither. */
export interface Base {
  revision: number;
  checkId: string | null;
  was: "published" | "read" | "unread";
}

export interface Signature {
  basis: string;
  /** A display name. */
  name: string;
  date: string;
}

/** A fact for the writer, with words that code has found in the source. Without a `quote` it names what the source does not report. */
export interface Note {
  source: string;
  point: string;
  quote: string;
}

/** A person's note on a draft, and what became of it. */
export interface SentBack {
  note: string;
  /** The revision that the note is about. */
  revision: number;
  /** Set if it went back to research: the sources that the person named, and how many new notes each source gave. */
  research?: { papers: string[]; notes?: Record<string, number>; reply?: string };
  /** What the writer says it did. */
  reply?: string;
  /** Code wrote the note, to start an update. */
  byCode?: true;
}

/** A source that has come since an article was published, and why it calls for an update. */
export interface NewEvidence {
  source: string;
  verdict: "contradicts" | "extends";
  reason: string;
  /** The article's statement that it bears on. */
  claim?: string;
  /** Its own words, as code found them. */
  quote?: string;
}

/** The researcher's searches of the literature, and the papers that they showed and no note cites. */
export interface Searched {
  /** When a service last answered; null if none did. */
  at: string | null;
  searches: { terms: string; outcome: string }[];
  leftOut: { title: string; url: string; reason: string | null }[];
}

export const IMAGE_TIERS = ["standard", "pro"] as const;

/** One article's way from topic to site. A later edit takes the same row round again. */
export const assignments = sqliteTable(
  "assignments",
  {
    ...owned,
    id: text().notNull(),
    desk: text().notNull(),
    stage: text({ enum: STAGES }).notNull(),
    progress: text(JSON_TEXT).$type<Progress>().notNull(),
    ...flowing,
    title: text().notNull(),
    /** The topic as it was named. `title` follows the article's. */
    question: text(),
    angle: text().notNull().default(""),
    category: text(),
    /** Set while that category has yet to be approved. */
    newCategoryName: text(),
    papers: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    notes: text(JSON_TEXT).$type<Note[]>().notNull().default([]),
    searched: text(JSON_TEXT).$type<Searched>(),
    /** What a person asks of the next draft or image. */
    wish: text(),
    /** The last note with which a person sent it back. */
    sentBack: text(JSON_TEXT).$type<SentBack>(),
    /** Set while an update of the published article is under way. */
    newEvidence: text(JSON_TEXT).$type<NewEvidence[]>(),
    articleId: text(),
    revision: integer(),
    /** What it cites from outside the owner's feeds, sites and files. */
    unlisted: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    /** It was written before a new deployment had earned trust, so a person approves it. */
    probation: integer(FLAG).notNull().default(false),
    checkId: text(),
    /** Its row in `images` is made by the stage that illustrates. */
    imageId: text().notNull(),
    imageTier: text({ enum: IMAGE_TIERS }).notNull().default("standard"),
    /** The notice that readers get with the edit under way. */
    correction: text(),
    goLiveAt: integer(TIME),
    /** The task that receives the note of a rejection. */
    task: text(),
    /** When to look at its run, or to go live. */
    dueAt: integer(TIME),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("assignments_id").on(t.ownerId, t.id),
    uniqueIndex("assignments_article").on(t.ownerId, t.articleId),
    index("assignments_owner").on(t.ownerId),
    index("assignments_stage").on(t.ownerId, t.stage),
    index("assignments_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

const IMAGE_ORIGINS = ["generated", "uploaded", "cover"] as const;

/** A hero image. Its bytes are in R2 and never change. */
export const images = sqliteTable(
  "images",
  {
    ...owned,
    id: text().notNull(),
    articleId: text().notNull(),
    prompt: text().notNull(),
    alt: text().notNull(),
    /** Null until there are bytes. */
    origin: text({ enum: IMAGE_ORIGINS }),
    /** Why it is a cover. */
    note: text(),
    /** Whether its article has been cleared with it, so that anybody may fetch it. */
    public: integer(FLAG).notNull().default(false),
  },
  (t) => [uniqueIndex("images_id").on(t.ownerId, t.id), index("images_article").on(t.ownerId, t.articleId)],
);

export type Assignment = typeof assignments.$inferSelect;
export type Image = typeof images.$inferSelect;
export type ArticleRow = typeof articles.$inferSelect;
export type Revision = typeof revisions.$inferSelect;
