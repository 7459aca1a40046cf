import { integer, text } from "drizzle-orm/sqlite-core";

/** Every table starts with these. `seq` orders and pages rows; `ownerId` is set and checked by the store alone. */
export const owned = {
  seq: integer("seq").primaryKey(),
  ownerId: text("owner_id").notNull(),
};

export const TIME = { mode: "timestamp_ms" } as const;
export const FLAG = { mode: "boolean" } as const;
export const JSON_TEXT = { mode: "json" } as const;

/** What the driver keeps in each row of a flow, beside its `dueAt`. */
export const flowing = {
  /** Counts the stages entered. A run or an approval belongs to one step. */
  step: integer().notNull().default(0),
  /** The run that its stage waits for. */
  runId: text(),
  /** How often this stage has been started again. */
  retries: integer().notNull().default(0),
};
