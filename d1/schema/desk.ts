import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, owned, TIME } from "./columns.ts";

export const owners = sqliteTable(
  "owners",
  {
    ...owned,
    /** Not a setting, so that one owner's admin cannot deploy over another's site. */
    pagesProject: text().notNull(),
    /** The project's pages.dev name, once the project is known to exist. */
    pagesHost: text(),
    createdAt: integer(TIME).notNull(),
    /** Every slot up to here has its run. */
    scheduledUntil: integer(TIME).notNull(),
    dueAt: integer(TIME),
    lastTickAt: integer(TIME),
  },
  (t) => [uniqueIndex("owners_id").on(t.ownerId), uniqueIndex("owners_project").on(t.pagesProject)],
);

export const documents = sqliteTable(
  "documents",
  {
    ...owned,
    path: text().notNull(),
    version: integer().notNull(),
    body: text().notNull(),
    /** False for earlier versions, and for the last one while it is in the trash. */
    current: integer(FLAG).notNull(),
    author: text().notNull(),
    note: text().notNull(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("documents_version").on(t.ownerId, t.path, t.version),
    index("documents_current").on(t.ownerId, t.current, t.path),
  ],
);

export const switches = sqliteTable(
  "switches",
  {
    ...owned,
    name: text().notNull(),
    enabled: integer(FLAG).notNull(),
    changedBy: text().notNull(),
    changedAt: integer(TIME),
    reason: text().notNull(),
  },
  (t) => [uniqueIndex("switches_name").on(t.ownerId, t.name)],
);

/** Running sums that caps are checked against: money in millionths, or a count. */
export const tallies = sqliteTable(
  "tallies",
  {
    ...owned,
    name: text().notNull(),
    /** A local day, `2027-01-31`, or month, `2027-01`. */
    period: text().notNull(),
    used: integer().notNull(),
  },
  (t) => [uniqueIndex("tallies_key").on(t.ownerId, t.period, t.name)],
);

/** Append-only, by trigger. Holds ids, never anybody's text. */
export const audit = sqliteTable(
  "audit",
  {
    ...owned,
    at: integer(TIME).notNull(),
    actor: text().notNull(),
    action: text().notNull(),
    subject: text(),
    /** What was chosen from fixed lists, such as `role: editor`. */
    choices: text(),
    result: text().notNull(),
  },
  (t) => [
    index("audit_owner").on(t.ownerId),
    index("audit_subject").on(t.ownerId, t.subject).where(sql`subject is not null`),
  ],
);

/** Always empty: a trigger turns an insert into an error, which aborts its batch. */
export const brokenPreconditions = sqliteTable("broken_preconditions", {
  ownerId: text("owner_id").notNull(),
  position: integer().notNull(),
});
