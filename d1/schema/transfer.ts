import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

export const BACKUP_REASONS = ["nightly", "manual", "before-restore", "uploaded"] as const;
export const BACKUP_STATES = ["wanted", "copying", "receiving", "ready"] as const;
/** In the order in which a restore passes them. `swapping` ends with the one transaction that replaces the rows. */
export const RESTORE_STATES = ["checking", "waiting", "swapping", "tidying", "done", "ended"] as const;

/** Each table's columns, and how many rows it has. */
export type Contents = Record<string, { columns: string[]; rows: number }>;

export const backups = sqliteTable(
  "backups",
  {
    ...owned,
    id: text().notNull(),
    reason: text({ enum: BACKUP_REASONS }).notNull(),
    state: text({ enum: BACKUP_STATES }).notNull(),
    /** Stays the same for as long as nothing happens at the desk. */
    fingerprint: text(),
    /** How many migrations the database had when its rows were copied. */
    migrations: integer(),
    tables: text(JSON_TEXT).$type<Contents>(),
    /** The hash of each part that is in R2. */
    parts: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    rows: integer().notNull().default(0),
    bytes: integer().notNull().default(0),
    /** Some of it was uploaded without this deployment's seal. */
    unsealed: integer(FLAG).notNull().default(false),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("backups_id").on(t.ownerId, t.id),
    index("backups_owner").on(t.ownerId),
    index("backups_state").on(t.ownerId, t.state),
  ],
);

export const restores = sqliteTable(
  "restores",
  {
    ...owned,
    id: text().notNull(),
    backupId: text().notNull(),
    /** Pins the manifest, which an upload that is still under way could replace. */
    manifestHash: text().notNull(),
    state: text({ enum: RESTORE_STATES }).notNull(),
    /** How many parts have been read: first the backup's, then those that migrating them gave. */
    partsRead: integer().notNull().default(0),
    /** For each kind of row that names a file, the last `seq` whose file was looked for; null once all were. */
    filesSeen: text(JSON_TEXT).$type<Record<string, number | null>>(),
    /** Why it ended without being done. */
    reason: text(),
    /** Of what a person has agreed to lose. */
    stakeHash: text(),
    /** When to see that a run is at work on it. Null while it waits for a person, and once it is over. */
    dueAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("restores_id").on(t.ownerId, t.id),
    index("restores_state").on(t.ownerId, t.state),
    index("restores_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** Rows as JSON, on their way out of D1 or back. D1 has no transaction that spans calls, so one batch fills or empties this. */
export const stagedRows = sqliteTable(
  "staged_rows",
  {
    ...owned,
    /** The id of the backup or the restore. */
    job: text().notNull(),
    tableName: text().notNull(),
    data: text().notNull(),
  },
  (t) => [index("staged_rows_job").on(t.ownerId, t.job, t.tableName)],
);

/** A page that the owner published before, or without, Nightdesk. Only what recognises a repeat of it is kept. */
export const knownPages = sqliteTable(
  "known_pages",
  {
    ...owned,
    url: text().notNull(),
    /** As the inventory spells it. */
    path: text().notNull(),
    title: text().notNull(),
    sketch: text().notNull(),
    /** Whether its address answered when it was imported. Only then may an article link to it. */
    reachable: integer(FLAG).notNull(),
  },
  (t) => [
    uniqueIndex("known_pages_url").on(t.ownerId, t.url),
    index("known_pages_owner").on(t.ownerId),
    index("known_pages_path").on(t.ownerId, t.path),
  ],
);

export type Backup = typeof backups.$inferSelect;
export type Restore = typeof restores.$inferSelect;
