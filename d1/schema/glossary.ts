import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { flowing, JSON_TEXT, owned, TIME } from "./columns.ts";

/** `failed` did not pass the fact check, and `struck` was turned down by a person. */
export const ENTRY_STATES = ["approved", "proposed", "checking", "failed", "struck"] as const;

/** A term and what it means. */
export const glossary = sqliteTable(
  "glossary",
  {
    ...owned,
    id: text().notNull(),
    state: text({ enum: ENTRY_STATES }).notNull(),
    term: text().notNull(),
    /** The term and its language, in the form in which two entries count as the same. */
    lookup: text().notNull(),
    /** Plurals, inflections and abbreviations. */
    forms: text(JSON_TEXT).$type<string[]>().notNull(),
    definition: text().notNull(),
    /** Without a region. */
    language: text().notNull(),
    /** The source that holds its approved wording. Articles cite that, and each new wording is a new source. */
    sourceId: text(),
    /** The stored source that a proposal rests on. */
    basis: text(),
    checkId: text(),
    ...flowing,
    /** When to look at its fact check. */
    dueAt: integer(TIME),
    author: text().notNull(),
    changedAt: integer(TIME).notNull(),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("glossary_id").on(t.ownerId, t.id),
    index("glossary_lookup").on(t.ownerId, t.lookup),
    index("glossary_state").on(t.ownerId, t.state),
    index("glossary_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

export type GlossaryEntry = typeof glossary.$inferSelect;
