import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

export const RUN_STATES = ["queued", "running", "done", "idle", "failed", "stopped", "skipped", "missed"] as const;
export const TRIGGERS = ["schedule", "event", "manual"] as const;

/** What a session may do, fixed when it starts. */
export interface SessionGrant {
  model: string;
  effort: "low" | "medium" | "high" | "xhigh" | "max";
  maxTokens: number;
  maxTurns: number;
  searches: number;
  tools: string[];
  /** Ids of the work that its probe handed it. */
  items: string[];
  /** The sources that its work names. It may read them beside the web. */
  sources?: string[];
}

/** Matches the runs whose last attempt, if they had one, did not reach a good end. Spelled out, so that its index applies. */
export const CUT_OFF = sql`state in ('failed', 'stopped', 'queued')`;

export const runs = sqliteTable(
  "runs",
  {
    ...owned,
    id: text().notNull(),
    task: text().notNull(),
    subject: text(),
    trigger: text({ enum: TRIGGERS }).notNull(),
    state: text({ enum: RUN_STATES }).notNull(),
    code: text(),
    summary: text(),
    /** The slot, or the time of the event. */
    at: integer(TIME).notNull(),
    notBefore: integer(TIME).notNull(),
    dueAt: integer(TIME),
    startedAt: integer(TIME),
    endedAt: integer(TIME),
    attempt: integer().notNull().default(0),
    failures: integer().notNull().default(0),
    /** Somebody waits for it, so its asks go into no batch. */
    hurried: integer(FLAG).notNull().default(false),

    /** The secret half of the run token. Null unless the run is running. */
    lease: text(),
    deadline: integer(TIME),
    /** The switches that end this attempt when they go off. */
    switches: text(JSON_TEXT).$type<string[]>().notNull().default([]),
    stopRequested: integer(FLAG).notNull().default(false),
    grant: text(JSON_TEXT).$type<SessionGrant>(),
    /** What the session reported through `finish`. */
    reported: text({ enum: ["done", "idle", "failed"] }),
    /** What the session left for the operator. */
    note: text(),
    documents: text(JSON_TEXT).$type<Record<string, number>>().notNull().default({}),

    maxCost: integer().notNull().default(0),
    cost: integer().notNull().default(0),
    turns: integer().notNull().default(0),
    toolCalls: integer().notNull().default(0),
    inputTokens: integer().notNull().default(0),
    cachedTokens: integer().notNull().default(0),
    outputTokens: integer().notNull().default(0),
  },
  (t) => [
    uniqueIndex("runs_id").on(t.ownerId, t.id),
    uniqueIndex("runs_lease").on(t.ownerId, t.lease).where(sql`lease is not null`),
    index("runs_owner").on(t.ownerId),
    index("runs_task").on(t.ownerId, t.task),
    index("runs_state").on(t.ownerId, t.state),
    index("runs_state_task").on(t.ownerId, t.state, t.task),
    index("runs_started").on(t.ownerId, t.task, t.startedAt),
    index("runs_ended").on(t.ownerId, t.endedAt).where(sql`ended_at is not null`),
    index("runs_cut_off").on(t.ownerId, t.startedAt).where(CUT_OFF),
    index("runs_subject").on(t.ownerId, t.subject).where(sql`subject is not null`),
    index("runs_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** A run's timeline. What was said in each step is in R2, under `key`. */
export const steps = sqliteTable(
  "steps",
  {
    ...owned,
    runId: text().notNull(),
    kind: text({ enum: ["brief", "model", "tool", "log"] }).notNull(),
    name: text().notNull(),
    result: text().notNull(),
    at: integer(TIME).notNull(),
    ms: integer().notNull(),
    cost: integer().notNull().default(0),
    inputTokens: integer().notNull().default(0),
    cachedTokens: integer().notNull().default(0),
    outputTokens: integer().notNull().default(0),
    key: text().notNull(),
    /** The addresses and ids in what was said. */
    mentions: text(JSON_TEXT).$type<string[]>(),
  },
  (t) => [index("steps_run").on(t.ownerId, t.runId), index("steps_at").on(t.ownerId, t.at)],
);

/** Addresses that a page or a search gave a run, and that it may therefore fetch. */
export const givenUrls = sqliteTable(
  "given_urls",
  {
    ...owned,
    runId: text().notNull(),
    urls: text(JSON_TEXT).$type<string[]>().notNull(),
  },
  (t) => [index("given_urls_run").on(t.ownerId, t.runId)],
);

export type Run = typeof runs.$inferSelect;
