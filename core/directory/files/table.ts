import { type Refusal, refusal } from "../../base/refusal.ts";

/** One row of a sheet, under the number that a spreadsheet shows beside it. */
export type TableRow = { row: number; cells: string[]; fault?: string };

export const MAX_FILE_BYTES = 10 * 2 ** 20;
export const MAX_ROWS = 50_000;
export const MAX_COLUMNS = 256;

export const TOO_WIDE: Refusal = refusal(
  "TOO_LARGE",
  `The file has more than ${MAX_COLUMNS} columns. Delete those that are not needed.`,
);

/** How far down the headings may stand, below titles and remarks. */
export const HEADING_ROWS = 30;
