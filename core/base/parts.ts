import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Context } from "./context.ts";

/** Handles the rows whose deadline has come. It must move that deadline, and be safe to run twice at once. */
export interface Sweep {
  due: SQLiteColumn;
  advance(ctx: Context): Promise<unknown>;
}

/** The kinds of thing that areas contribute. The area that runs a kind adds it to this interface. */
export interface Parts {
  sweeps: Sweep;
}

export type Area = { [K in keyof Parts]?: Parts[K][] };

export function partsOf<K extends keyof Parts>(areas: Area[], kind: K): Parts[K][] {
  return areas.flatMap((area): Parts[K][] => area[kind] ?? []);
}
