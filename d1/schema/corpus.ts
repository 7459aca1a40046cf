import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";
import type { Paper } from "./literature.ts";

/** The feeds and sites that the owner has listed. */
export const feeds = sqliteTable(
  "feeds",
  {
    ...owned,
    id: text().notNull(),
    url: text().notNull(),
    /** Known after the first success. */
    kind: text({ enum: ["feed", "site"] }),
    title: text(),
    lastSuccessAt: integer(TIME),
    lastError: text(),
    failures: integer().notNull().default(0),
    /** Whether its sources are `listed`. False while only a token has added it. */
    vouched: integer(FLAG).notNull().default(true),
    /** False for a site that is only trusted, and not read for news. */
    polled: integer(FLAG).notNull().default(true),
    trashedAt: integer(TIME),
  },
  (t) => [uniqueIndex("feeds_id").on(t.ownerId, t.id)],
);

/** Something new from a listed feed, site or file, waiting to be looked at. */
export const entries = sqliteTable(
  "entries",
  {
    ...owned,
    id: text().notNull(),
    feedId: text(),
    title: text().notNull(),
    summary: text().notNull(),
    url: text(),
    sourceId: text(),
    published: text(),
    /** `postponed` is one whose site was down. The next look at the feeds makes it new again. */
    state: text({ enum: ["new", "postponed", "covered", "passed"] }).notNull(),
    /** When it was first postponed. */
    failingSince: integer(TIME),
    /** Why its page, when last read, was no article of the feed's own. */
    fault: text(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("entries_id").on(t.ownerId, t.id),
    index("entries_state").on(t.ownerId, t.state),
    index("entries_url").on(t.ownerId, t.url),
    index("entries_source").on(t.ownerId, t.sourceId),
    index("entries_fault").on(t.ownerId, t.createdAt).where(sql`fault is not null`),
  ],
);

export const SOURCE_KINDS = ["paper", "page"] as const;
/** `clear` means only that Crossref knows of no notice. */
export const RETRACTION_STATES = ["retracted", "clear", "unchecked"] as const;
export const EXTRACTION_STATES = ["queued", "read", "verified", "failed"] as const;

/** What a person can correct about a source, and a merge can change. */
export interface SourceDetails {
  kind: (typeof SOURCE_KINDS)[number] | "term";
  title: string;
  authors: string[];
  publisher: string | null;
  year: number | null;
  doi: string | null;
  url: string | null;
  language: string | null;
}

/** What reading a web page again has shown. Times are ISO 8601. */
export interface Rereading {
  /** When it last held all that articles quote from it, if that was after it was stored. */
  seen?: string;
  /** The page is dead, or lacks words that an article quotes. */
  lost?: "page" | "quote";
  /** Since when its site has not answered. */
  failingSince?: string;
}

/** A text that can be cited, or a record that still lacks one. The text is in R2 and never changes. */
export const sources = sqliteTable(
  "sources",
  {
    ...owned,
    id: text().notNull(),
    /** Papers are what the planner and the extraction work on. A `term` is a wording of a glossary entry, and not in the library. */
    kind: text({ enum: [...SOURCE_KINDS, "term"] })
      .notNull()
      .default("page"),
    title: text().notNull(),
    url: text(),
    doi: text(),
    file: text(),
    authors: text(JSON_TEXT).$type<string[]>().notNull(),
    publisher: text(),
    year: integer(),
    /** The day on which it appeared, as its metadata has it, on the owner's calendar. */
    publishedOn: text(),
    language: text(),
    pages: integer(),
    characters: integer().notNull(),
    /** What the text is. A `record` has an abstract at most. */
    extent: text({ enum: ["record", "full"] })
      .notNull()
      .default("full"),
    /** The import whose file it was read from. That file is kept in R2. */
    original: text(),
    /** The last import that brought it, whether as new or as known. */
    lastImport: text(),
    /** The source that holds a fuller text of the same paper. This one stays for the articles that cite it. */
    replacedBy: text(),
    /** Its details before it was merged with another, and the source that it gave way to, so that this can be undone. */
    ownDetails: text(JSON_TEXT).$type<SourceDetails & { mergedInto?: string }>(),
    /** Whether it came from a feed, site or file that a person vouches for. */
    listed: integer(FLAG).notNull(),
    /** The host from which the agent fetched it, without `www.`. Trusting that site lists it. */
    site: text(),
    /** The standing search or the run that found it in the literature. */
    foundBy: text(),
    licence: text(),
    preprint: integer(FLAG).notNull().default(false),
    /** In the owner's language, from the extraction. */
    summary: text(),
    keywords: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    extraction: text({ enum: EXTRACTION_STATES }),
    /** Why the extraction failed. */
    extractionNote: text(),
    /** Null without a DOI. */
    retraction: text({ enum: RETRACTION_STATES }),
    retractionNote: text(),
    retractionCheckedAt: integer(TIME),
    retractionDueAt: integer(TIME),
    /** Whether code has looked for the articles that this paper bears on. */
    compared: integer(FLAG).notNull().default(false),
    reread: text(JSON_TEXT).$type<Rereading>(),
    /** When its page is read again. Null for a month after it was stored. */
    rereadAt: integer(TIME),
    retrievedAt: integer(TIME).notNull(),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("sources_id").on(t.ownerId, t.id),
    index("sources_owner").on(t.ownerId),
    index("sources_kind").on(t.ownerId, t.kind),
    index("sources_doi").on(t.ownerId, t.doi).where(sql`doi is not null`),
    index("sources_replaced").on(t.ownerId, t.replacedBy).where(sql`replaced_by is not null`),
    index("sources_extraction").on(t.ownerId, t.extraction, t.kind),
    index("sources_compared").on(t.ownerId, t.compared, t.kind),
    index("sources_reread").on(t.ownerId, t.rereadAt, t.retrievedAt).where(sql`url is not null and file is null`),
    index("sources_retraction_due").on(t.ownerId, t.retractionDueAt).where(sql`retraction_due_at is not null`),
  ],
);

export const IMPORT_STATES = ["queued", "done", "failed"] as const;

/** One file, address or DOI that somebody added, and what came of it. */
export const imports = sqliteTable(
  "imports",
  {
    ...owned,
    id: text().notNull(),
    name: text().notNull(),
    url: text(),
    /** The kind that was asked for. Otherwise the file decides. */
    kind: text({ enum: SOURCE_KINDS }),
    /** Whether its sources are offered to the news run. */
    offer: integer(FLAG).notNull(),
    /** Whether its sources are `listed`. False if a token added it. */
    vouched: integer(FLAG).notNull().default(true),
    /** The source whose text this file supplies. */
    replaces: text(),
    /** The paper whose open text this file is. Its details outrank the file's, and its abstract stands in if the file fails. */
    paper: text(JSON_TEXT).$type<Paper>(),
    foundBy: text(),
    state: text({ enum: IMPORT_STATES }).notNull(),
    code: text(),
    message: text(),
    /** How many parts its reading has in R2. Null until it has been read. */
    parts: integer(),
    partsDone: integer().notNull(),
    added: integer().notNull(),
    known: integer().notNull(),
    /** The first of its sources. */
    sourceId: text(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [uniqueIndex("imports_id").on(t.ownerId, t.id), index("imports_owner").on(t.ownerId)],
);

export const robotsFiles = sqliteTable(
  "robots_files",
  {
    ...owned,
    origin: text().notNull(),
    body: text().notNull(),
    fetchedAt: integer(TIME).notNull(),
  },
  (t) => [uniqueIndex("robots_files_origin").on(t.ownerId, t.origin)],
);

export type Feed = typeof feeds.$inferSelect;
export type Import = typeof imports.$inferSelect;
export type Source = typeof sources.$inferSelect;
