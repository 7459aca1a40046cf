import { Buffer, isUtf8 } from "node:buffer";
import { decodeBuffer, getEncoding } from "encoding-sniffer";
import Papa from "papaparse";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { columnsOf } from "./headings.ts";
import { HEADING_ROWS, MAX_COLUMNS, MAX_ROWS, type TableRow, TOO_WIDE } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** But for those from U+0080 on, which show that a row was misread. */
const UNPRINTABLE = /[^\P{Cc}\s\u0080-\u009f]|\ufeff/gu;
const FENCE = /^\s*(`{3,}|~{3,}) ?\w*\s*$/;

/** What the letters of a Mac's, DOS's or Central Europe's code page turn into, and Western European words never hold. */
const OTHER_CODE_PAGE =
  /\p{Ll}[ŸŠŽ]|\p{L}[ŸŠŽˆ‚„ƒ†‡‰§³¹¿¾¥]\p{Ll}|[£€ƒ†¯]\p{Ll}{2}|\p{Ll}{3}[³¹]|ì\p{Ll}|[øè][áíý]|[áíý][øè]/u;

/** The rows of a CSV file that hold anything, and one more than is allowed at most. */
export function readCsv(bytes: Uint8Array): TableRow[] | Refusal {
  // A byte-order mark comes before the default. Excel's plain "CSV" has none, and is in the code page of Windows.
  const defaultEncoding = isUtf8(bytes) ? "utf-8" : "windows-1252";
  const decoded = decodeBuffer(Buffer.from(bytes), { defaultEncoding }).replace(/\r\n?/g, "\n");
  if (!decoded.trim()) return refusal("EMPTY", "The file is empty. Save it again.");
  if (decoded.includes("\0"))
    return refusal(
      "BINARY",
      "The file is neither xlsx nor CSV in UTF-8, Windows-1252 or marked UTF-16. Save it as one of them.",
    );
  const [hint = "", declared] = /^"?sep=(.)"?.*\n/i.exec(decoded) ?? [];
  const text = decoded.slice(hint.length).replace(UNPRINTABLE, "");
  const rows: TableRow[] = [];
  let row = 0;
  Papa.parse<string[]>(text, {
    delimiter: declared ?? delimiterOf(text),
    newline: "\n",
    fastMode: false,
    step({ data: cells, errors }, parser) {
      row += 1;
      const fault =
        errors.length > 0
          ? "A quotation mark is not closed, which may hide the rows after it. Close or double it."
          : undefined;
      if (cells.some((cell) => cell.trim())) rows.push({ row, cells, fault });
      if (rows.length > MAX_ROWS + HEADING_ROWS) parser.abort();
    },
  });
  if (rows.some(({ cells }) => cells.length > MAX_COLUMNS)) return TOO_WIDE;
  return withoutFence(getEncoding(bytes, { defaultEncoding }) === "windows-1252" ? withCodePageFaults(rows) : rows);
}

/** A file has one code page. Where one word shows that it is another, no letter beyond ASCII can be trusted. */
function withCodePageFaults(rows: TableRow[]): TableRow[] {
  const telling = rows.find(({ cells }) => OTHER_CODE_PAGE.test(cells.join(" ")));
  if (!telling) return rows;
  const fault =
    `Row ${telling.row} shows that the file is in a Mac's, DOS's or Central European encoding, ` +
    'so the letters here may be misread. Save it as "CSV UTF-8".';
  return rows.map((one) => (/\P{ASCII}/u.test(one.cells.join("")) ? { ...one, fault: one.fault ?? fault } : one));
}

/** A table that was copied from a chat or a Markdown page. Words after its fence are no contact. */
function withoutFence(rows: TableRow[]): TableRow[] {
  const [opening, closing] = rows.filter(({ cells }) => FENCE.test(cells.join("")));
  const fault = "The row stands after the ``` that ends the table. Delete it, or move it above that line.";
  return rows
    .filter((one) => one !== opening && one !== closing)
    .map((one) => (closing && one.row > closing.row ? { ...one, fault } : one));
}

/** The delimiter that brings out the most headings. Counting delimiters would be misled by a title row. */
function delimiterOf(text: string): string | undefined {
  const headings = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, 64 * 1024), {
      delimiter,
      newline: "\n",
      skipEmptyLines: "greedy",
    });
    return Math.max(0, ...data.slice(0, HEADING_ROWS).map((cells) => columnsOf(cells)?.filter(Boolean).length ?? 0));
  });
  return DELIMITERS[headings.indexOf(Math.max(...headings))];
}
