import { type SQL, sql } from "drizzle-orm";
import { owners } from "../../d1/schema/desk.ts";
import { chunksOf } from "./chunks.ts";
import type { Context } from "./context.ts";

/** Something that mostly has nothing to do, and can tell so from the database. */
export interface Conditional {
  /** There may be something to do if one of these holds. If none does, there is not. */
  hasWork(this: void, ctx: Context): SQL[];
}

/** A condition mostly takes two of a query's 100 parameters. */
const ASKED_AT_ONCE = 45;

async function ask<T extends Conditional>(ctx: Context, candidates: T[]): Promise<T[]> {
  const fields = candidates.map(
    (one, n) => [n, sql`(${sql.join(one.hasWork(ctx), sql` or `)})`.mapWith(Boolean)] as const,
  );
  const [due] = await ctx.store.pick(owners, Object.fromEntries(fields));
  return candidates.filter((_, n) => due?.[n]);
}

/** Those that may have work, by one query for dozens of them. */
export async function thoseWithWork<T extends Conditional>(ctx: Context, candidates: T[]): Promise<T[]> {
  return (await Promise.all(chunksOf(candidates, ASKED_AT_ONCE).map((some) => ask(ctx, some)))).flat();
}
