import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { ContactRecord } from "./contact-record.ts";
import { contactIn } from "./contact-row.ts";
import { type Column, columnsOf } from "./headings.ts";
import type { Sheet } from "./read-xlsx.ts";
import { HEADING_ROWS, MAX_FILE_BYTES, MAX_ROWS, type TableRow } from "./table.ts";

export type { ContactRecord };

type ContactRow = ({ row: number } & ContactRecord) | { row: number; error: string };

/** `ignored` names the columns and sheets that were not read, so that nothing is left out in silence. */
type ContactFile = { rows: ContactRow[]; ignored: string[] };

type Headings = TableRow & { columns: (Column | undefined)[] };

/** The contacts in a CSV or xlsx file. A bad row is named and the others are read all the same. */
export async function readContacts(bytes: Uint8Array): Promise<ContactFile | Refusal> {
  if (bytes.length > MAX_FILE_BYTES)
    return refusal("TOO_LARGE", `The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`);
  const sheets = await sheetsOf(bytes);
  if (refused(sheets)) return sheets;
  const sheet = sheets.find(({ rows }) => headingsIn(rows));
  const headings = sheet && headingsIn(sheet.rows);
  if (!headings)
    return refusal("NO_HEADINGS", 'The file has no row of headings. Add one that names at least "name" or "email".');

  const body = sheet.rows.filter(({ row, cells }) => row > headings.row && cells.join() !== headings.cells.join());
  if (body.length > MAX_ROWS) return refusal("TOO_LARGE", `The file has more than ${MAX_ROWS} rows. Split it.`);
  const rows = body.map(({ row, cells, fault }): ContactRow => {
    const contact = fault ? refusal("BAD_ROW", fault) : contactIn(cells, headings.columns, sheet.countsFrom1904);
    return refused(contact) ? { row, error: contact.message } : { row, ...contact };
  });
  const ignored = [
    ...headings.cells
      .filter((cell, index) => cell.trim() && !headings.columns[index])
      .map((cell) => `column "${cell.trim()}"`),
    ...sheets.filter((other) => other !== sheet && other.rows.length > 0).map(({ name }) => `sheet "${name}"`),
  ];
  return { rows, ignored };
}

async function sheetsOf(bytes: Uint8Array): Promise<Sheet[] | Refusal> {
  const isZip = String.fromCharCode(...bytes.subarray(0, 4)) === "PK\x03\x04";
  if (isZip) return (await import("./read-xlsx.ts")).readXlsx(bytes);
  const rows = (await import("./read-csv.ts")).readCsv(bytes);
  return refused(rows) ? rows : [{ name: "", rows, countsFrom1904: false }];
}

/** The row near the top that names the most columns. Of two columns with one meaning, the first counts. */
function headingsIn(rows: TableRow[]): Headings | undefined {
  const candidates = rows.slice(0, HEADING_ROWS).flatMap((row) => {
    const columns = columnsOf(row.cells)?.map((column, index, all) =>
      all.indexOf(column) === index ? column : undefined,
    );
    return columns ? [{ ...row, columns }] : [];
  });
  const named = ({ columns }: Headings) => columns.filter(Boolean).length;
  return candidates.toSorted((a, b) => named(b) - named(a))[0];
}
