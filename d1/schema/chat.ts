import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { flowing, JSON_TEXT, owned, TIME } from "./columns.ts";

export const CHAT_KINDS = ["desk", "work"] as const;
/** `desk` is Nightdesk's own code, as it answers a command or reports on a job. */
export const AUTHORS = ["person", "model", "desk"] as const;
export const JOB_STATES = ["proposed", "started", "cancelled"] as const;

export const conversations = sqliteTable(
  "conversations",
  {
    ...owned,
    id: text().notNull(),
    kind: text({ enum: CHAT_KINDS }).notNull(),
    title: text().notNull(),
    /** Whose it is. A Matrix room's is shared by the editors. */
    personId: text(),
    room: text(),
    /** Where the model's view of it lies in R2. */
    historyKey: text(),
    /** When that is deleted. */
    historyPurgeAt: integer(TIME),
    /** What the model has written so far of the answer that it is giving. */
    draft: text().notNull().default(""),
    /** A work chat's sandbox, and when that is stopped. */
    box: text(),
    boxDueAt: integer(TIME),
    createdAt: integer(TIME).notNull(),
    trashedAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("conversations_id").on(t.ownerId, t.id),
    index("conversations_owner").on(t.ownerId),
    index("conversations_due").on(t.ownerId, t.boxDueAt).where(sql`box_due_at is not null`),
    index("conversations_undated").on(t.ownerId).where(sql`history_key is not null and history_purge_at is null`),
    index("conversations_purge").on(t.ownerId, t.historyPurgeAt).where(sql`history_purge_at is not null`),
  ],
);

export const chatMessages = sqliteTable(
  "chat_messages",
  {
    ...owned,
    id: text().notNull(),
    conversationId: text().notNull(),
    author: text({ enum: AUTHORS }).notNull(),
    personId: text(),
    text: text().notNull(),
    /** The gate that it shows, and the code that names the version shown. */
    approvalId: text(),
    version: text(),
    /** The job that it proposes. */
    jobId: text(),
    at: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("chat_messages_id").on(t.ownerId, t.id),
    index("chat_messages_conversation").on(t.ownerId, t.conversationId),
    index("chat_messages_version").on(t.ownerId, t.version).where(sql`version is not null`),
  ],
);

/** Work that the model has proposed, and that only its person's word starts. */
export const chatJobs = sqliteTable(
  "chat_jobs",
  {
    ...owned,
    id: text().notNull(),
    conversationId: text().notNull(),
    operation: text().notNull(),
    input: text(JSON_TEXT).$type<Record<string, unknown>>().notNull(),
    title: text().notNull(),
    state: text({ enum: JOB_STATES }).notNull(),
    /** The assignment or the run that it became. */
    subject: text(),
    ...flowing,
    /** When to look at it again. Set for as long as it is under way. */
    dueAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("chat_jobs_id").on(t.ownerId, t.id),
    index("chat_jobs_conversation").on(t.ownerId, t.conversationId),
    index("chat_jobs_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** A work chat's saved files. */
export const chatFiles = sqliteTable(
  "chat_files",
  {
    ...owned,
    conversationId: text().notNull(),
    name: text().notNull(),
    hash: text().notNull(),
    bytes: integer().notNull(),
    /** The sandbox that holds this version. */
    box: text(),
    savedAt: integer(TIME).notNull(),
  },
  (t) => [uniqueIndex("chat_files_name").on(t.ownerId, t.conversationId, t.name)],
);

/** The room that an owner is connected to. */
export const matrixRooms = sqliteTable(
  "matrix_rooms",
  {
    ...owned,
    room: text().notNull(),
    conversationId: text().notNull(),
    /** The desk's own Matrix id. */
    user: text().notNull(),
    /** Where the next sync goes on. */
    since: text().notNull(),
    /** The homeserver's time of the last message before the desk came. Nothing up to it is acted on. */
    historyUntil: integer().notNull(),
    /** When to see that the room is listened to. */
    dueAt: integer(TIME),
  },
  (t) => [
    uniqueIndex("matrix_rooms_owner").on(t.ownerId),
    // The owners share one Matrix account, so none may take another's room.
    uniqueIndex("matrix_rooms_room").on(t.room),
    index("matrix_rooms_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

/** A write that an MCP client or a form has made, so that repeating it changes nothing, and what to tell its sender. */
export const receipts = sqliteTable(
  "receipts",
  {
    ...owned,
    id: text().notNull(),
    /** Of the operation and its input. */
    hash: text().notNull(),
    /** Required by the stored format, and not read. */
    attempt: text()
      .notNull()
      .$default(() => ""),
    result: text(JSON_TEXT),
    dueAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("receipts_id").on(t.ownerId, t.id),
    index("receipts_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

export type Conversation = typeof conversations.$inferSelect;
export type ChatMessage = typeof chatMessages.$inferSelect;
export type ChatJob = typeof chatJobs.$inferSelect;
export type MatrixRoom = typeof matrixRooms.$inferSelect;
