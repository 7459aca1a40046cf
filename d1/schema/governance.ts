import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { FLAG, JSON_TEXT, owned, TIME } from "./columns.ts";

/** In rising order of power. */
export const ROLES = ["viewer", "editor", "admin"] as const;
export const APPROVAL_STATES = ["open", "parked", "approved", "rejected", "void"] as const;

export const people = sqliteTable(
  "people",
  {
    ...owned,
    id: text().notNull(),
    /** A mail address in lower case, or a service token's client id. */
    identity: text().notNull(),
    role: text({ enum: ROLES }).notNull(),
    /** What the site calls them, and a page about them. The identity is never public. */
    name: text(),
    url: text(),
    trashedAt: integer(TIME),
  },
  (t) => [uniqueIndex("people_id").on(t.ownerId, t.id), index("people_identity").on(t.identity)],
);

export const approvals = sqliteTable(
  "approvals",
  {
    ...owned,
    id: text().notNull(),
    kind: text().notNull(),
    subject: text().notNull(),
    title: text().notNull(),
    payload: text(JSON_TEXT).notNull(),
    /** Of the payload, which pins all that is shown. */
    hash: text().notNull(),
    /** The task whose next run receives the note of a rejection. */
    task: text(),
    urgent: integer(FLAG).notNull(),
    state: text({ enum: APPROVAL_STATES }).notNull(),
    reminded: integer(FLAG).notNull().default(false),
    createdAt: integer(TIME).notNull(),
    decidedAt: integer(TIME),
    decidedBy: text(),
    note: text(),
    /** The text with which it was approved, in place of what was proposed. Empty where its kind keeps that text itself. */
    edit: text(),
    /** By when the law wants an answer. With one it is reminded of again and again, and never parked. */
    deadline: integer(TIME),
    /** When to remind, and after that when to park. */
    dueAt: integer(TIME),
    notifyAt: integer(TIME),
    /** Until then it waits for others of its kind, and nobody is told or reminded of it. */
    gathersUntil: integer(TIME),
    /** Set on work that an allowance could cover, until that has been looked into. */
    allowanceDueAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("approvals_id").on(t.ownerId, t.id),
    uniqueIndex("approvals_undecided").on(t.ownerId, t.kind, t.subject).where(sql`decided_at is null`),
    index("approvals_owner").on(t.ownerId),
    index("approvals_subject").on(t.ownerId, t.subject),
    index("approvals_state").on(t.ownerId, t.state),
    index("approvals_notes").on(t.ownerId, t.task, t.decidedAt),
    index("approvals_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
    index("approvals_notify").on(t.ownerId, t.notifyAt).where(sql`notify_at is not null`),
    index("approvals_gathering").on(t.ownerId, t.gathersUntil).where(sql`gathers_until is not null`),
    index("approvals_allowance").on(t.ownerId, t.allowanceDueAt).where(sql`allowance_due_at is not null`),
  ],
);

/** Autonomy for one kind of approval, from the first approval that counts towards it. The row goes when it ends. */
export const allowances = sqliteTable(
  "allowances",
  {
    ...owned,
    id: text().notNull(),
    kind: text().notNull(),
    /** Those that made or checked the approved work, each with the hash of its text. */
    playbooks: text(JSON_TEXT).$type<Record<string, string>>().notNull(),
    /** In a row and without a change, on so many local days. */
    approvals: integer().notNull(),
    days: integer().notNull(),
    lastDay: text().notNull(),
    grantedAt: integer(TIME),
    grantedBy: text(),
    /** The pieces of work that it has approved or left to a person. */
    seen: integer().notNull().default(0),
  },
  (t) => [uniqueIndex("allowances_kind").on(t.ownerId, t.kind)],
);

export const lessons = sqliteTable(
  "lessons",
  {
    ...owned,
    id: text().notNull(),
    task: text().notNull(),
    /** Null for one that an operator wrote. */
    runId: text(),
    text: text().notNull(),
    state: text({ enum: ["proposed", "accepted", "struck"] }).notNull(),
    createdAt: integer(TIME).notNull(),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("lessons_id").on(t.ownerId, t.id),
    index("lessons_state").on(t.ownerId, t.state),
    index("lessons_task").on(t.ownerId, t.state, t.task),
  ],
);

export const trash = sqliteTable(
  "trash",
  {
    ...owned,
    kind: text().notNull(),
    id: text().notNull(),
    label: text().notNull(),
    trashedBy: text().notNull(),
    trashedAt: integer(TIME).notNull(),
  },
  (t) => [uniqueIndex("trash_thing").on(t.ownerId, t.kind, t.id), index("trash_owner").on(t.ownerId)],
);

export type Allowance = typeof allowances.$inferSelect;
export type Approval = typeof approvals.$inferSelect;
export type Role = (typeof ROLES)[number];
