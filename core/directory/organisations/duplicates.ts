import { and, count, eq, min, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { possibleDuplicates } from "../../../d1/schema/directory.ts";
import type { Context, Write } from "../../base/context.ts";
import type { WorklistSource } from "../../governance/worklist-source.ts";

export type Pair = [string, string];

const { first, second, apart, createdAt } = possibleDuplicates;

export const UNANSWERED: SQL = eq(apart, false);

function ordered([a, b]: Pair): { first: string; second: string } {
  return a < b ? { first: a, second: b } : { first: b, second: a };
}

/** Asks whether each of these pairs is one organisation, unless that has been asked before. */
export function askAbout(ctx: Context, pairs: Pair[]): Write {
  const rows = pairs.filter(([a, b]) => a !== b).map((pair) => ({ ...ordered(pair), createdAt: ctx.now() }));
  return ctx.store.merge(possibleDuplicates, ["first", "second"], rows);
}

export function keepApart(ctx: Context, pairs: Pair[]): Write {
  const rows = pairs.map((pair) => ({ ...ordered(pair), apart: true, createdAt: ctx.now() }));
  return ctx.store.insert(possibleDuplicates, rows, { key: [first, second], set: { apart: true } });
}

export function pairsWith(id: string | SQLiteColumn): SQL | undefined {
  return or(eq(first, id), eq(second, id));
}

/** Whether a person has yet to say if this organisation is another's double. `other` narrows which others count. */
export function inDoubt({ store }: Context, id: string | SQLiteColumn, other?: (id: SQLiteColumn) => SQL): SQL {
  const asked = (side: SQLiteColumn, opposite: SQLiteColumn) =>
    store.exists(possibleDuplicates, and(eq(side, id), UNANSWERED, other?.(opposite)));
  return sql`(${asked(first, second)} or ${asked(second, first)})`;
}

export const unansweredDuplicates: WorklistSource = {
  kind: "duplicates",
  weight: 1,
  async overdue(ctx) {
    const fields = { pairs: count(), since: min(createdAt) };
    const [open] = await ctx.store.pick(possibleDuplicates, fields, { where: UNANSWERED });
    if (!open?.since) return [];
    const title = `Organisations that may be listed twice: ${open.pairs}`;
    const cure = 'Merge each pair, or keep it apart. Until then "Publish all" passes them over.';
    return [{ id: "duplicates", title, since: open.since, cure, page: "directory/duplicates" }];
  },
};
