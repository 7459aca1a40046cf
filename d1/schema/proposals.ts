import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { flowing, owned, TIME } from "./columns.ts";

/** `waiting` waits for a person's decision, and `accepted` for a person's edit. */
export const PROPOSAL_STATES = ["new", "waiting", "accepted", "done", "refused"] as const;
export const PROPOSAL_KINDS = ["topic", "profile", "correction"] as const;

export const proposals = sqliteTable(
  "proposals",
  {
    ...owned,
    id: text().notNull(),
    state: text({ enum: PROPOSAL_STATES }).notNull(),
    /** A stranger's words, like `url`. Empty once their retention has ended. */
    text: text().notNull(),
    url: text(),
    kind: text({ enum: PROPOSAL_KINDS }),
    reason: text(),
    /** The id of the topic, organisation or article that it led to or is about. */
    subject: text(),
    receivedAt: integer(TIME).notNull(),
    /** When it came to its state. */
    movedAt: integer(TIME).notNull(),
    ...flowing,
    dueAt: integer(TIME),
    purgeAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("proposals_id").on(t.ownerId, t.id),
    index("proposals_owner").on(t.ownerId),
    index("proposals_state").on(t.ownerId, t.state),
    index("proposals_moved").on(t.ownerId, t.state, t.movedAt),
    index("proposals_received").on(t.ownerId, t.receivedAt),
    index("proposals_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
    index("proposals_purge").on(t.ownerId, t.purgeAt).where(sql`purge_at is not null`),
  ],
);

export type Proposal = typeof proposals.$inferSelect;
