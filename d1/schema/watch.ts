import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

const TRAFFIC_SERVICES = ["plausible", "cloudflare", "search-console"] as const;
/** `impressions` and `clicks` are Search Console's, by page. */
export const RANKINGS = ["pages", "referrers", "queries", "impressions", "clicks"] as const;

export type Ranking = { name: string; count: number }[];

/** What one service counted on one of its days. A day without a row is unknown. */
export const trafficDays = sqliteTable(
  "traffic_days",
  {
    ...owned,
    service: text({ enum: TRAFFIC_SERVICES }).notNull(),
    day: text().notNull(),
    /** Plausible's visitors, Cloudflare's visits, or Search Console's clicks. */
    visitors: integer().notNull(),
    /** Page views, or Search Console's impressions. */
    views: integer().notNull(),
    top: text(JSON_TEXT).$type<Partial<Record<(typeof RANKINGS)[number], Ranking>>>().notNull(),
    fetchedAt: integer(TIME).notNull(),
  },
  (t) => [uniqueIndex("traffic_day").on(t.ownerId, t.day, t.service)],
);

/** One for each owner: what the watchers remember between two looks. */
export const watches = sqliteTable(
  "watches",
  {
    ...owned,
    alarmAt: integer("rang_at", TIME),
    /** When the alarm counts as late. */
    dueAt: integer(TIME),
    late: integer(FLAG).notNull().default(false),
    /** The ids of the work that had been woken and had not started, at `lookedAt`. */
    unstarted: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    lookedAt: integer(TIME),
    /** The mail sent until then has been searched for promises. */
    mailReadUntil: integer(TIME),
  },
  (t) => [
    uniqueIndex("watches_owner").on(t.ownerId),
    index("watches_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** A deadline that the agent has named: in a mail to `recipient`, or in a report to the operator. */
export const commitments = sqliteTable(
  "commitments",
  {
    ...owned,
    id: text().notNull(),
    recipient: text(),
    what: text().notNull(),
    /** A later mail in this thread keeps it. */
    threadId: text(),
    /** A later, successful run of this task keeps it. */
    task: text(),
    createdAt: integer(TIME).notNull(),
    /** The last local day on which it is in time. */
    dueOn: text().notNull(),
    /** The id of the mail, the run or the person that closed it. */
    evidence: text(),
    note: text(),
  },
  (t) => [
    uniqueIndex("commitments_id").on(t.ownerId, t.id),
    index("commitments_owner").on(t.ownerId),
    index("commitments_evidence").on(t.ownerId, t.evidence),
    index("commitments_recipient").on(t.ownerId, t.recipient),
  ],
);

export const REPORT_KINDS = ["daily", "weekly"] as const;

export const reports = sqliteTable(
  "reports",
  {
    ...owned,
    runId: text().notNull(),
    kind: text({ enum: REPORT_KINDS }).notNull(),
    title: text().notNull(),
    text: text().notNull(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [uniqueIndex("reports_run").on(t.ownerId, t.runId), index("reports_owner").on(t.ownerId)],
);

export type Commitment = typeof commitments.$inferSelect;
export type TrafficDay = typeof trafficDays.$inferSelect;
