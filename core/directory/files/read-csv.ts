import Papa from "papaparse";
import { decodeTable, type Reopen } from "../../base/decode-table.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { columnsOf } from "./headings.ts";
import { HEADING_ROWS, MAX_COLUMNS, MAX_ROWS, type Sheet, type TableRow, TOO_WIDE } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** Control characters to remove. NUL and U+0080 to U+009F stay, since they reveal a wrong encoding. */
const UNPRINTABLE = /[^\P{Cc}\s\0\u0080-\u009f]|\ufeff/gu;
const FENCE = /^\s*(`{3,}|~{3,}) ?\w*\s*$/;
const PIECE_LENGTH = 64 * 1024;
const MAX_ROW_LENGTH = 2 ** 20;

const UNCLOSED = "A quotation mark is not closed, which may hide the rows after it. Close or double it.";
const AFTER_FENCE = "The row stands after the ``` that ends the table. Delete it, or move it above that line.";
const BINARY = refusal(
  "BINARY",
  "The file is neither xlsx nor CSV in UTF-8, Windows-1252 or marked UTF-16. Save it as one of them.",
);

/** The text with plain line ends, in pieces of which none ends between CR and LF. */
async function* piecesOf(open: Reopen): AsyncGenerator<{ text: string; last: boolean }> {
  const tidy = (text: string) => text.replace(/\r\n?/g, "\n").replace(UNPRINTABLE, "");
  let held = "";
  for await (const text of decodeTable(open)) {
    held += text;
    while (held.length > PIECE_LENGTH + 1) {
      const end = PIECE_LENGTH + Number(held[PIECE_LENGTH] === "\n");
      yield { text: tidy(held.slice(0, end)), last: false };
      held = held.slice(end);
    }
  }
  yield { text: tidy(held), last: true };
}

/** The records of a text, each with the place where it ends. */
function recordsIn(text: string, delimiter: string | undefined): { cells: string[]; end: number; broken: boolean }[] {
  const records: ReturnType<typeof recordsIn> = [];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    fastMode: false,
    step: ({ data, errors, meta }) => records.push({ cells: data, end: meta.cursor, broken: errors.length > 0 }),
  });
  return records;
}

async function* rowsOf(open: Reopen): AsyncGenerator<TableRow[]> {
  let [row, unfinished] = [0, ""];
  let delimiter: string | undefined;
  for await (const piece of piecesOf(open)) {
    let text = unfinished + piece.text;
    if (!delimiter) {
      const [hint = "", declared] = /^"?sep=(.)"?.*\n/i.exec(text) ?? [];
      text = text.slice(hint.length);
      delimiter = declared ?? delimiterOf(text);
    }
    const records = recordsIn(text, delimiter);
    if (!piece.last) records.pop();
    unfinished = text.slice(records.at(-1)?.end ?? 0);
    yield records
      .map(({ cells, broken }) => ({ row: ++row, cells, fault: broken ? UNCLOSED : undefined }))
      .filter(({ cells }) => cells.some((cell) => cell.trim()));
    if (unfinished.length <= MAX_ROW_LENGTH) continue;
    yield [{ row: row + 1, cells: [unfinished.slice(0, PIECE_LENGTH)], fault: UNCLOSED }];
    return;
  }
}

/** A table that was copied from a chat or a Markdown page. Words after its fence are no contact. */
async function* withoutFence(pieces: AsyncIterable<TableRow[]>): AsyncGenerator<TableRow[]> {
  let fences = 0;
  for await (const rows of pieces)
    yield rows.flatMap((one) => {
      if (fences === 2) return { ...one, fault: AFTER_FENCE };
      if (!FENCE.test(one.cells.join(""))) return one;
      fences++;
      return [];
    });
}

/** A CSV file is never held whole. It is read through once here, so that one past a limit is refused before any row counts. */
export async function readCsv(open: Reopen): Promise<Sheet | Refusal> {
  const rows = () => withoutFence(rowsOf(open));
  const top: TableRow[] = [];
  let count = 0;
  for await (const some of rows()) {
    count += some.length;
    if (some.some(({ cells }) => cells.some((cell) => cell.includes("\0")))) return BINARY;
    if (some.some(({ cells }) => cells.length > MAX_COLUMNS)) return TOO_WIDE;
    if (count > MAX_ROWS + HEADING_ROWS)
      return refusal("TOO_LARGE", `The file has more than ${MAX_ROWS} rows. Split it.`);
    top.push(...some.slice(0, HEADING_ROWS - top.length));
  }
  return count > 0
    ? { name: "", top, rows, countsFrom1904: false }
    : refusal("EMPTY", "The file is empty. Save it again.");
}

/** The delimiter that brings out the most headings. Counting delimiters would be misled by a title row. */
function delimiterOf(text: string): string | undefined {
  const headings = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", skipEmptyLines: "greedy" });
    return Math.max(0, ...data.slice(0, HEADING_ROWS).map((cells) => columnsOf(cells)?.filter(Boolean).length ?? 0));
  });
  return DELIMITERS[headings.indexOf(Math.max(...headings))];
}
