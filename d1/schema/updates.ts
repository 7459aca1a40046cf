import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { owned, TIME } from "./columns.ts";

export const BEARINGS = ["contradicts", "extends", "confirms", "unrelated"] as const;

/** What a new paper means for an article on its subject. */
export const comparisons = sqliteTable(
  "comparisons",
  {
    ...owned,
    sourceId: text().notNull(),
    articleId: text().notNull(),
    /** Null until the model has been asked. `unread` if it gave no answer that code could confirm. */
    verdict: text({ enum: [...BEARINGS, "unread"] }),
    reason: text().notNull().default(""),
    /** The article's statement that the paper bears on most. */
    claim: text(),
    /** The paper's own words, as code found them. */
    quote: text(),
    /** When an update with this paper was started. */
    proposedAt: integer(TIME),
    /** From when it waits for its ask, or for its update. Null once nothing is left to do. */
    dueAt: integer(TIME),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("comparisons_pair").on(t.ownerId, t.articleId, t.sourceId),
    index("comparisons_owner").on(t.ownerId),
    index("comparisons_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

export type Comparison = typeof comparisons.$inferSelect;
