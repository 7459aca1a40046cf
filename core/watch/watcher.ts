import { type SQL, sql } from "drizzle-orm";
import { owners } from "../../d1/schema/desk.ts";
import type { Desk } from "../desk/desk.ts";
import { type Task, taskSwitch } from "../runs/task.ts";

export const CODE_LIMITS: Task["limits"] = { minutes: 5, runsPerHour: 60, concurrency: 1, cost: 0 };

/** A task that may spend nothing, and that the kill switch does not stop. */
export function watcher(task: Omit<Task, "limits" | "switches">): Task {
  return { ...task, limits: CODE_LIMITS, switches: async () => [taskSwitch(task.name)] };
}

/** One of a watcher's jobs. */
export interface Chore {
  /** There may be something to do if one of these holds. None does while all is well. */
  signs(desk: Desk): SQL[];
}

/** The chores that show a sign. It is one query, which on most passes is all that a watcher does. */
export async function dueAmong<T extends Chore>(desk: Desk, chores: T[]): Promise<T[]> {
  const fields = chores.map(
    (chore, n) => [n, sql`(${sql.join(chore.signs(desk), sql` or `)})`.mapWith(Boolean)] as const,
  );
  const [due] = await desk.store.pick(owners, Object.fromEntries(fields));
  return chores.filter((_, n) => due?.[n]);
}
