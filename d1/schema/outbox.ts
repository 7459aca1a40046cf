import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

export const OUTBOX_STATES = ["pending", "attempting", "done", "failed", "unknown", "expired"] as const;

export const outbox = sqliteTable(
  "outbox",
  {
    ...owned,
    /** The effect's natural key. */
    id: text().notNull(),
    kind: text().notNull(),
    payload: text(JSON_TEXT).notNull(),
    state: text({ enum: OUTBOX_STATES }).notNull(),
    attempts: integer().notNull().default(0),
    /** Why it waits, or why it did not end `done`. */
    reason: text(),
    /** It waits for a switch or its gate, and not for its next try. */
    held: integer(FLAG).notNull().default(false),
    result: text(JSON_TEXT),
    createdAt: integer(TIME).notNull(),
    attemptedAt: integer(TIME),
    expiresAt: integer(TIME).notNull(),
    dueAt: integer(TIME),
    /** Set from when it ends badly until a person has been told. */
    reportAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("outbox_id").on(t.ownerId, t.id),
    index("outbox_owner").on(t.ownerId),
    index("outbox_state").on(t.ownerId, t.state),
    index("outbox_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
    index("outbox_report").on(t.ownerId, t.reportAt).where(sql`report_at is not null`),
  ],
);

export type OutboxRow = typeof outbox.$inferSelect;
