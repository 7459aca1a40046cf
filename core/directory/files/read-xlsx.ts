import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import { chunksOf } from "../../base/chunks.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { HEADING_ROWS, MAX_COLUMNS, type Sheet, type TableRow, TOO_WIDE } from "./table.ts";

// A workbook is held in memory whole, so its limits are lower than those of CSV.
export const MAX_WORKBOOK_BYTES = 10 * 2 ** 20;
const MAX_ROWS = 50_000;
const MAX_UNPACKED_BYTES = 30 * 2 ** 20;
const ROWS_AT_ONCE = 1000;
const MAX_NESTING = 100;
const NEEDED = /^xl\/(workbook\.xml|_rels\/workbook\.xml\.rels|sharedStrings\.xml|worksheets\/[^/]+\.xml)$/;

type Attributes = Record<string, string>;

type Parts = Record<string, Uint8Array>;

/** The visible sheets of a workbook, in the order of their tabs. */
export function readXlsx(bytes: Uint8Array): Sheet[] | Refusal {
  try {
    return sheetsOf(unpack(bytes));
  } catch (error) {
    if (error instanceof Error && refused(error.cause)) return error.cause;
    return refusal("BAD_WORKBOOK", `The workbook is damaged (${messageOf(error)}). Save it again as xlsx or CSV.`);
  }
}

/** The parsers can be stopped only by an exception. */
function stop(cause: Refusal): never {
  throw new Error(cause.message, { cause });
}

/** A count of bytes that stops the reading at the limit. */
function allowance(): (bytes: number) => void {
  let spent = 0;
  return (bytes) => {
    spent += bytes;
    if (spent <= MAX_UNPACKED_BYTES) return;
    stop(
      refusal(
        "TOO_LARGE",
        `The workbook unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MB. Split it or save it as CSV.`,
      ),
    );
  };
}

/** No entry is inflated past the size that it declares, so the declared sizes bound the memory. */
function unpack(bytes: Uint8Array): Parts {
  const spend = allowance();
  return unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (NEEDED.test(name)) spend(Math.max(size, originalSize));
      return NEEDED.test(name);
    },
  });
}

function sheetsOf(files: Parts): Sheet[] | Refusal {
  const workbook = files["xl/workbook.xml"];
  if (!workbook) return refusal("BAD_WORKBOOK", "The file is an archive but no xlsx workbook. Save it as xlsx or CSV.");

  const strings = sharedStrings(files["xl/sharedStrings.xml"]);
  const paths = new Map(
    elements(files["xl/_rels/workbook.xml.rels"], "Relationship").map(({ Id, Target }) => [Id, Target]),
  );
  const countsFrom1904 = elements(workbook, "workbookPr").some(
    ({ date1904 }) => date1904 === "1" || date1904 === "true",
  );
  // Many cells may point to one long shared text, which is a second way to unpack.
  const spend = allowance();
  const shared = (index: string) => {
    const text = strings[Number(index)] ?? "";
    spend(text.length);
    return text;
  };
  return elements(workbook, "sheet")
    .filter(({ state = "visible" }) => state === "visible")
    .map(({ name = "", "r:id": id }) => {
      const path = `xl/${paths.get(id)?.replace(/^\/xl\//, "")}`;
      const rows = rowsOf(files[path], shared);
      delete files[path];
      if (rows.length > MAX_ROWS + HEADING_ROWS)
        stop(refusal("TOO_LARGE", `A sheet has more than ${MAX_ROWS} rows. Split it or save it as CSV.`));
      return { name, top: rows.slice(0, HEADING_ROWS), rows: () => chunksOf(rows, ROWS_AT_ONCE), countsFrom1904 };
    });
}

/** Streams a part: each element by its name without prefix, and the text of values and strings. */
function walk(
  xml: Uint8Array | undefined,
  open: (tag: string, attributes: Attributes) => void,
  onText?: (text: string) => void,
): void {
  const local = (tag: string) => tag.slice(tag.indexOf(":") + 1);
  let depth = 0;
  let isValue = false;
  let isPhonetic = false;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        depth += 1;
        if (depth > MAX_NESTING) throw new Error("its XML is nested too deeply");
        isValue = ["t", "v"].includes(local(tag));
        isPhonetic ||= local(tag) === "rPh";
        open(local(tag), attributes);
      },
      ontext(text) {
        if (isValue && !isPhonetic) onText?.(text);
      },
      onclosetag(tag) {
        depth -= 1;
        isValue = false;
        isPhonetic &&= local(tag) !== "rPh";
      },
    },
    { xmlMode: true },
  );
  parser.end(new TextDecoder().decode(xml));
}

function elements(xml: Uint8Array | undefined, name: string): Attributes[] {
  const found: Attributes[] = [];
  walk(xml, (tag, attributes) => tag === name && found.push(attributes));
  return found;
}

function sharedStrings(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  walk(
    xml,
    (tag) => tag === "si" && strings.push(""),
    (text) => strings.push(`${strings.pop()}${text}`),
  );
  return strings;
}

function rowsOf(xml: Uint8Array | undefined, shared: (index: string) => string): TableRow[] {
  const rows: TableRow[] = [];
  let current: TableRow = { row: 0, cells: [] };
  let column = -1;
  let type: string | undefined;
  walk(
    xml,
    (tag, { r: place, t }) => {
      if (tag === "row") [current, column] = [{ row: Number(place) || current.row + 1, cells: [] }, -1];
      if (tag === "c") [column, type] = [place ? columnIndex(place) : column + 1, t];
    },
    (text) => {
      if (column >= MAX_COLUMNS) stop(TOO_WIDE);
      if (column < 0 || rows.length > MAX_ROWS + HEADING_ROWS) return;
      const value = type === "s" ? shared(text) : text;
      current.cells[column] = (current.cells[column] ?? "") + value.replaceAll("_x000D_", "");
      if (value.trim() && rows.at(-1) !== current) rows.push(current);
    },
  );
  return rows;
}

/** 0 for `A1`, 27 for `AB7`. */
function columnIndex(place: string): number {
  return (place.match(/[A-Z]/g) ?? []).reduce((index, letter) => index * 26 + Number.parseInt(letter, 36) - 9, 0) - 1;
}
