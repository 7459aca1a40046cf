import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { JSON_TEXT, owned, TIME } from "./columns.ts";

/** One paid call. Amounts are millionths of the owner's currency. */
export const charges = sqliteTable(
  "charges",
  {
    ...owned,
    id: text().notNull(),
    runId: text().notNull(),
    task: text().notNull(),
    model: text().notNull(),
    day: text().notNull(),
    reserved: integer().notNull(),
    /** Null until usage is reported. Until then, and for good if it never is, the reservation counts as spent. */
    settled: integer(),
    createdAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("charges_id").on(t.ownerId, t.id),
    index("charges_run").on(t.ownerId, t.runId),
    index("charges_open").on(t.ownerId, t.createdAt).where(sql`settled is null`),
  ],
);

export type Charge = Omit<typeof charges.$inferSelect, "seq" | "ownerId" | "settled">;

/** `open` until its answers are fetched and paid for, and `closed` once Anthropic has no copy of it. */
export const BATCH_STATES = ["open", "fetched", "closed"] as const;
export const WITHDRAWALS = ["hurried", "switch", "run-ended", "erasure"] as const;

export interface BatchedAsk {
  key: string;
  model: string;
  /** Its worst case. */
  reserved: number;
}

/** The asks that one attempt of a run has sent as a Message Batch. Questions and answers are in R2. All goes when the run is over. */
export const batches = sqliteTable(
  "batches",
  {
    ...owned,
    id: text().notNull(),
    runId: text().notNull(),
    task: text().notNull(),
    state: text({ enum: BATCH_STATES }).notNull(),
    asks: text(JSON_TEXT).$type<BatchedAsk[]>().notNull(),
    /** While it is open this counts against the caps of whatever day and month it is. */
    reserved: integer().notNull(),
    /** Its run's. It is cancelled when one of them goes off. */
    switches: text(JSON_TEXT).$type<string[]>().notNull(),
    /** Anthropic's id for it. */
    remoteId: text(),
    /** Why nobody waits for it any more. */
    withdrawn: text({ enum: WITHDRAWALS }),
    looks: integer().notNull().default(0),
    createdAt: integer(TIME).notNull(),
    dueAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("batches_id").on(t.ownerId, t.id),
    index("batches_run").on(t.ownerId, t.runId),
    index("batches_state").on(t.ownerId, t.state),
    index("batches_due").on(t.ownerId, t.dueAt).where(sql`due_at is not null`),
  ],
);

export type Batch = typeof batches.$inferSelect;
