import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import type { ContactRecord } from "./contact-record.ts";
import { contactIn } from "./contact-row.ts";
import { columnsOf, layoutOf } from "./headings.ts";
import { MAX_FILE_BYTES, type Sheet, type TableFile, type TableRow } from "./table.ts";

/** `notes` name the cells that could not be read and were left out. */
export type GoodRow = ContactRecord & { row: number; notes?: string[] };
export type ContactRow = GoodRow | { row: number; error: string };

interface ContactFile<Rows> {
  rows: Rows;
  /** The columns and sheets that were not read, so that nothing is left out in silence. */
  ignored: string[];
  /** The headings that are neither Nightdesk's nor a declared field's. Their cells are kept as text. */
  undeclared: string[];
}

const tooLarge = (bytes: number, cure: string) =>
  refusal("TOO_LARGE", `The file is larger than ${bytes / 2 ** 20} MB. ${cure}`);

/** The contacts in a CSV or xlsx file, some at a time. A bad row is named and the others are read all the same. */
export async function openContacts(
  file: TableFile,
  declared: DeclaredFields,
): Promise<ContactFile<AsyncIterable<ContactRow[]>> | Refusal> {
  if (file.size > MAX_FILE_BYTES) return tooLarge(MAX_FILE_BYTES, "Split it.");
  const sheets = await sheetsOf(file);
  if (refused(sheets)) return sheets;
  const sheet = sheets.find(({ top }) => headingsIn(top));
  const headings = sheet && headingsIn(sheet.top);
  if (!headings)
    return refusal("NO_HEADINGS", 'The file has no row of headings. Add one that names at least "name" or "email".');

  const layout = layoutOf(headings.cells, declared);
  const options = { countsFrom1904: sheet.countsFrom1904, declared };
  const repeated = headings.cells.join();
  const isBody = ({ row, cells }: TableRow) => row > headings.row && cells.join() !== repeated;
  async function* rowsOf({ rows }: Sheet): AsyncGenerator<ContactRow[]> {
    for await (const some of rows())
      yield some.filter(isBody).map(({ row, cells, fault }) => {
        const contact = fault ? refusal("BAD_ROW", fault) : contactIn(cells, layout, options);
        return refused(contact) ? { row, error: contact.message } : { row, ...contact };
      });
  }
  return {
    rows: rowsOf(sheet),
    ignored: [
      ...layout.ignored.map((heading) => `column "${heading}"`),
      ...sheets.filter((other) => other !== sheet && other.top.length > 0).map(({ name }) => `sheet "${name}"`),
    ],
    undeclared: [...layout.fields.keys()].filter((name) => !declared[name]),
  };
}

/** The same for a file that is in memory, with all its rows. */
export async function readContacts(
  bytes: Uint8Array,
  declared: DeclaredFields = {},
): Promise<ContactFile<ContactRow[]> | Refusal> {
  const file = await openContacts({ size: bytes.length, open: () => [bytes] }, declared);
  return refused(file) ? file : { ...file, rows: (await Array.fromAsync(file.rows)).flat() };
}

async function isZip({ open }: TableFile): Promise<boolean> {
  for await (const bytes of open()) return String.fromCharCode(...bytes.subarray(0, 4)) === "PK\x03\x04";
  return false;
}

async function sheetsOf(file: TableFile): Promise<Sheet[] | Refusal> {
  if (await isZip(file)) {
    const { MAX_WORKBOOK_BYTES, readXlsx } = await import("./read-xlsx.ts");
    if (file.size > MAX_WORKBOOK_BYTES) return tooLarge(MAX_WORKBOOK_BYTES, "Split it or save it as CSV.");
    return readXlsx(await buffer(Readable.from(file.open())));
  }
  const sheet = await (await import("./read-csv.ts")).readCsv(file.open);
  return refused(sheet) ? sheet : [sheet];
}

/** The row near the top that names the most columns. */
function headingsIn(top: TableRow[]): TableRow | undefined {
  const named = ({ cells }: TableRow) => new Set(columnsOf(cells)?.filter(Boolean)).size;
  return top.filter(named).toSorted((a, b) => named(b) - named(a))[0];
}
