import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

export const TROUBLE_STATES = ["open", "mended", "dismissed", "obsolete"] as const;

/** All that has gone wrong: one current row for each kind, subject and cause. Its entry in the inbox has the same id. */
export const troubles = sqliteTable(
  "troubles",
  {
    ...owned,
    id: text().notNull(),
    kind: text().notNull(),
    subject: text().notNull(),
    /** A code. Empty where the kind has only one cause. */
    cause: text().notNull(),
    state: text({ enum: TROUBLE_STATES }).notNull(),
    /** True while it goes on, dismissed or not. Then null, which the unique index lets any number of rows have. */
    current: integer(FLAG),
    /** Code ends it when its cause goes. Otherwise it is an event, which is over once a person has dismissed it. */
    lasting: integer(FLAG).notNull(),

    title: text().notNull(),
    detail: text().notNull(),
    /** The detail holds nothing private, and goes into the alert. */
    quotable: integer(FLAG).notNull(),
    cure: text().notNull(),
    actions: text(JSON_TEXT).notNull(),
    runId: text(),
    urgent: integer(FLAG).notNull(),
    /** What an hour of it weighs on the worklist. Zero leaves it off. */
    weight: integer().notNull(),
    /** The pieces of work that it holds up. It is over when the last one is. */
    items: text(JSON_TEXT).$type<Record<string, true>>().notNull(),
    /** The keys of the troubles that may be behind it. */
    follows: text(JSON_TEXT).$type<string[]>().notNull(),

    since: integer(TIME).notNull(),
    /** Set for as long as it is given time to mend by itself, and nobody has been told. */
    showAt: integer(TIME),
    /** When it becomes obsolete, unless it is reported again. */
    expiresAt: integer(TIME),
    endedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("troubles_id").on(t.ownerId, t.id),
    uniqueIndex("troubles_current").on(t.ownerId, t.current, t.kind, t.subject, t.cause),
    index("troubles_of_kind").on(t.kind).where(sql`current is not null`),
    index("troubles_since").on(t.ownerId, t.since),
    index("troubles_show").on(t.ownerId, t.showAt).where(sql`show_at is not null`),
    index("troubles_expiry").on(t.ownerId, t.expiresAt).where(sql`expires_at is not null`),
  ],
);

export type TroubleRow = typeof troubles.$inferSelect;
