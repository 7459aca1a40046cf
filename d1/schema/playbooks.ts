import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { owned } from "./columns.ts";

/** The sources that a session has read, and may therefore quote. They go when it ends. */
export const pageReads = sqliteTable(
  "page_reads",
  {
    ...owned,
    runId: text().notNull(),
    sourceId: text().notNull(),
    /** Where the session fetched it. Null if it read the stored text. */
    url: text(),
  },
  (t) => [index("page_reads_run").on(t.ownerId, t.runId)],
);

/** An address whose last fetch by a session failed. Days are the owner's. */
export const outages = sqliteTable(
  "outages",
  {
    ...owned,
    /** A hash of the address, which may hold somebody's name. */
    id: text().notNull(),
    failure: text().notNull(),
    since: text().notNull(),
    lastOn: text().notNull(),
    /** On how many days it has failed. */
    days: integer().notNull(),
    /** The run that met it last. */
    runId: text().notNull(),
  },
  (t) => [uniqueIndex("outages_id").on(t.ownerId, t.id)],
);

/** When a task that goes through records was last given each. Days are the owner's. */
export const visits = sqliteTable(
  "visits",
  {
    ...owned,
    task: text().notNull(),
    subject: text().notNull(),
    seenOn: text().notNull(),
    /** Set where it is due before its turn. */
    againOn: text(),
  },
  (t) => [uniqueIndex("visits_subject").on(t.ownerId, t.subject, t.task)],
);
