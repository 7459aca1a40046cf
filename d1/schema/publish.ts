import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

/** One version of one page of the site, or its removal. Its content never changes. */
export const pages = sqliteTable(
  "pages",
  {
    ...owned,
    path: text().notNull(),
    kind: text().notNull(),
    subject: text().notNull(),
    revision: integer().notNull(),
    /** Pages of one change go out together or not at all. */
    change: text().notNull(),
    takedown: integer(FLAG).notNull(),
    /** A `staged` page waits for a person, with the rest of its import. */
    state: text({ enum: ["staged", "queued", "live", "retired", "failed"] }).notNull(),
    failures: integer().notNull().default(0),
    /** Under suspicion of breaking the build, so it gets a release to itself. */
    alone: integer(FLAG).notNull().default(false),
    reason: text(),
    notBefore: integer(TIME).notNull(),
    /** The first release that held it, and the first that no longer did. */
    liveFrom: integer(),
    liveUntil: integer(),
    /** Null removes the page. */
    content: text(),
  },
  (t) => [
    index("pages_state").on(t.ownerId, t.state),
    index("pages_path").on(t.ownerId, t.path, t.state),
    index("pages_aliases").on(t.ownerId, t.subject).where(sql`kind = 'alias'`),
    index("pages_posts").on(t.ownerId).where(sql`kind = 'post'`),
  ],
);

export const TARGET_KINDS = ["pages", "git", "http"] as const;

/** Where an owner publishes: the newest row, or without one Pages. Not a setting, since the deployment's secrets go there. */
export const targets = sqliteTable(
  "targets",
  {
    ...owned,
    destination: text(JSON_TEXT).notNull(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [index("targets_owner").on(t.ownerId)],
);

export const releases = sqliteTable(
  "releases",
  {
    ...owned,
    number: integer().notNull(),
    /** Unique even where a restore repeats a number. */
    id: text().notNull(),
    state: text({ enum: ["open", "live", "failed"] }).notNull(),
    takedown: integer(FLAG).notNull(),
    target: text({ enum: TARGET_KINDS }).notNull().default("pages"),
    /** The `seq` of each page that it changes. */
    items: text(JSON_TEXT).$type<number[]>().notNull(),
    /** The site's settings as JSON, to see when they alone call for a release. */
    site: text().notNull(),
    reason: text(),
    createdAt: integer(TIME).notNull(),
    endedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("releases_number").on(t.ownerId, t.number),
    index("releases_owner").on(t.ownerId),
    index("releases_state").on(t.ownerId, t.state),
  ],
);

export type Page = typeof pages.$inferSelect;
export type Release = typeof releases.$inferSelect;
