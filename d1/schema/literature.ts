import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { flowing, JSON_TEXT, owned, TIME } from "./columns.ts";

export const SERVICES = ["europe-pmc", "openalex"] as const;
export type ServiceName = (typeof SERVICES)[number];

/** Concepts that must all occur, each as the words or phrases of which one is enough. */
export type Terms = string[][];

/** A paper as a literature service describes it. */
export interface Paper {
  title: string;
  doi: string | null;
  pmid: string | null;
  /** Its page for readers. */
  url: string;
  authors: string[];
  publisher: string | null;
  year: number | null;
  language?: string;
  abstract: string;
  /** Such as `systematic review`, in lower case. */
  types: string[];
  preprint: boolean;
  retracted: boolean;
  licence: string | null;
  /** Where its full text is open to all. */
  open: { format: "jats" | "pdf"; url: string } | null;
}

/** How far a standing search has come in one service. Times are in milliseconds. */
export interface Watch {
  dueAt: number;
  /** The last day of the last search that reached its end, and when it did. */
  searched?: { through: string; at: number };
  /** A search that has more pages to read. */
  reading?: { from: string; to: string; cursor: string };
  failures: number;
  error?: string;
}

export const SEARCH_STAGES = ["terms", "search", "screen", "fetch", "rest"] as const;
export type SearchStage = (typeof SEARCH_STAGES)[number];

/** A question that is put to the literature each week. */
export const searches = sqliteTable(
  "searches",
  {
    ...owned,
    id: text().notNull(),
    question: text().notNull(),
    criteria: text().notNull(),
    /** Null until they have been made from the question. */
    terms: text(JSON_TEXT).$type<Terms>(),
    /** The first day that it covers. */
    since: text().notNull(),
    watches: text(JSON_TEXT).$type<Record<ServiceName, Watch>>().notNull(),
    stage: text({ enum: SEARCH_STAGES }).notNull(),
    ...flowing,
    /** When its rest ends. */
    nextAt: integer(TIME),
    dueAt: integer(TIME),
    createdAt: integer(TIME).notNull(),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("searches_id").on(t.ownerId, t.id),
    index("searches_owner").on(t.ownerId),
    index("searches_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** `undecided` is one that the model could not screen, and `known` one that the library held already. */
export const HIT_STATES = ["new", "wanted", "added", "known", "left-out", "undecided"] as const;

/** A paper that a standing search has found, and what became of it. */
export const hits = sqliteTable(
  "hits",
  {
    ...owned,
    id: text().notNull(),
    searchId: text().notNull(),
    state: text({ enum: HIT_STATES }).notNull(),
    paper: text(JSON_TEXT).$type<Paper>().notNull(),
    /** Why it was kept or left out. */
    reason: text(),
    sourceId: text(),
    /** Why its full text is missing. */
    note: text(),
    /** How often its full text could not be fetched, and when that is tried again. */
    failures: integer().notNull().default(0),
    retryAt: integer(TIME),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("hits_id").on(t.ownerId, t.id),
    index("hits_search").on(t.ownerId, t.searchId),
    index("hits_state").on(t.ownerId, t.searchId, t.state),
  ],
);

export type Search = typeof searches.$inferSelect;
export type Hit = typeof hits.$inferSelect;
