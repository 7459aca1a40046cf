import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { OwnedTable } from "../../d1/store.ts";
import type { Context } from "./context.ts";

/** Handles the rows whose deadline has come. It must move that deadline, and be safe to run twice at once. */
export interface Sweep {
  due: SQLiteColumn;
  /** Handles many rows in a few queries. */
  advance(this: void, ctx: Context): Promise<unknown>;
  /** Handles one of the rows that are still due. The tick counts its queries, and a row that throws holds up no other. */
  each?(this: void, ctx: Context, row: object): Promise<unknown>;
}

export function rowSweep<T extends OwnedTable>(
  _table: T,
  due: SQLiteColumn,
  each: (ctx: Context, row: T["$inferSelect"]) => Promise<unknown>,
): Sweep {
  return { due, each, advance: async () => {} };
}

/** The kinds of thing that areas contribute. The area that runs a kind adds it to this interface. */
export interface Parts {
  sweeps: Sweep;
}

export type Area = { [K in keyof Parts]?: Parts[K][] };

export function partsOf<K extends keyof Parts>(areas: Area[], kind: K): Parts[K][] {
  return areas.flatMap((area): Parts[K][] => area[kind] ?? []);
}
