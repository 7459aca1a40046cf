import { type SQL, sql } from "drizzle-orm";
import { owners } from "../../d1/schema/desk.ts";
import type { Desk } from "./desk.ts";

/** Something that mostly has nothing to do, and can tell so from the database. */
export interface Chore {
  /** There may be something to do if one of these holds. If none does, there is not. */
  signs(this: void, desk: Desk): SQL[];
}

/** The chores that show a sign, by one query for all of them. */
export async function dueAmong<T extends Chore>(desk: Desk, chores: T[]): Promise<T[]> {
  if (chores.length === 0) return [];
  const fields = chores.map(
    (chore, n) => [n, sql`(${sql.join(chore.signs(desk), sql` or `)})`.mapWith(Boolean)] as const,
  );
  const [due] = await desk.store.pick(owners, Object.fromEntries(fields));
  return chores.filter((_, n) => due?.[n]);
}
