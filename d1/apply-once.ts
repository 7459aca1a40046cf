import type { Query } from "drizzle-orm";
import { repeating } from "./repeat.ts";

const APPLIED_BEFORE = "UNIQUE constraint failed: applied_batches.";

/**
 * Runs the queries as one transaction, and once only, even if its reply is lost and it is sent again.
 * It opens by recording its own id, so a repeat of one that was applied fails before any precondition is looked at.
 * A trigger deletes the ids that are ten minutes old.
 */
export async function applyOnce(d1: D1Database, owner: unknown, queries: Query[]): Promise<void> {
  // The real time, since it is real pauses that the id has to outlast.
  const record = {
    sql: "insert into applied_batches (at, id, owner_id) values (?, ?, ?)",
    params: [Date.now(), crypto.randomUUID(), owner],
  };
  const batch = [record, ...queries].map(({ sql, params }) => d1.prepare(sql).bind(...params));
  await repeating(() => d1.batch(batch)).catch((error: unknown) => {
    if (!String(error).includes(APPLIED_BEFORE)) throw error;
  });
}
