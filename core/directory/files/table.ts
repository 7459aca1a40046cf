import type { Reopen } from "../../base/decode-table.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";

export type TableFile = { size: number; open: Reopen };

/** One row of a sheet, under the number that a spreadsheet shows beside it. */
export type TableRow = { row: number; cells: string[]; fault?: string };

export interface Sheet {
  name: string;
  /** The first rows that hold anything, as far down as the headings may stand. */
  top: TableRow[];
  /** All rows that hold anything, some at a time. */
  rows(): AsyncIterable<TableRow[]> | Iterable<TableRow[]>;
  countsFrom1904: boolean;
}

export const MAX_FILE_BYTES = 32 * 2 ** 20;
/** An import takes 4 of an invocation's 1,000 queries for each 1,000 rows. */
export const MAX_ROWS = 150_000;
export const MAX_COLUMNS = 256;

export const TOO_WIDE: Refusal = refusal(
  "TOO_LARGE",
  `The file has more than ${MAX_COLUMNS} columns. Delete those that are not needed.`,
);

/** How far down the headings may stand, below titles and remarks. */
export const HEADING_ROWS = 30;
