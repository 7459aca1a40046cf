import type { OwnFields } from "../../../d1/schema/directory.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { DeclaredFields } from "../../base/settings/public.ts";
import {
  type CellReader,
  readBasis,
  readBlocked,
  readCount,
  readCountry,
  readDay,
  readEmail,
  readFlag,
  readForm,
  readLanguage,
  readOrganisationId,
  readPaths,
  readWebsite,
} from "./cells.ts";
import type { ContactRecord } from "./contact-record.ts";
import { unguardFormulas } from "./formula-guard.ts";
import type { Column, Layout } from "./headings.ts";
import { readOwnField } from "./own-fields.ts";

const MAX_CELL_LENGTH = 10_000;
const DAYS_FROM_1900_TO_1904 = 1462;

/** What people type for "not known". */
const BLANK = /^([-–—?]+|n\/a|k\. ?a\.|null|unknown|unbekannt)?$/i;

/** What is left of letters that were read in a wrong encoding, here or before. No name has these. */
const MISREAD = /[\u0080-\u009f\ufffd]|Ã[\u00a0-\u00bf]/u;
const FORMULA_ERROR = /^#(N\/A|NV|NULL!|DIV\/0!|VALUE!|WERT!|REF!|BEZUG!|NAME\?|NUM!|ZAHL!|SPILL!|CALC!)$/;

const SUM_LABEL = /^((grand |sub)?totals?|sum|(zwischen|gesamt)?summe|gesamt(ergebnis)?):?$/i;

const MORE_CELLS = refusal(
  "BAD_ROW",
  "The row has more cells than there are headings. Quote text that holds the separator, or add a heading.",
);

function readText(cell: string): string | Refusal {
  const fault = (message: string) => refusal("BAD_CELL", message);
  if (cell.length > MAX_CELL_LENGTH) return fault(`A cell is longer than ${MAX_CELL_LENGTH} characters. Shorten it.`);
  if (MISREAD.test(cell))
    return fault('A cell has letters in an encoding that cannot be told. Save the file as "CSV UTF-8".');
  if (FORMULA_ERROR.test(cell)) return fault(`A cell holds the error ${cell}. Correct its formula.`);
  return unguardFormulas(cell).normalize().replaceAll("\u00a0", " ");
}

const asText: CellReader<string> = (text) => text;

function unlessBlank<Value>(read: CellReader<Value>): CellReader<Value | null> {
  return (text) => {
    const written = text.replaceAll("\u200b", "");
    return BLANK.test(written) ? null : read(written);
  };
}

/**
 * The contact in one row. Only an unreadable name or address costs the row, since they say whom it is about.
 * Any other such cell is left out, and named in `notes`.
 */
export function contactIn(
  cells: string[],
  { width, columns, fields: own, headings }: Layout,
  { countsFrom1904, declared }: { countsFrom1904: boolean; declared: DeclaredFields },
): (ContactRecord & { notes?: string[] }) | Refusal {
  if (cells.slice(width).some((cell) => cell.trim())) return MORE_CELLS;
  const notes: string[] = [];

  function cellAt<Value>(index: number | undefined, read: CellReader<Value>): Value | null | Refusal {
    const cell = index === undefined ? undefined : cells[index]?.trim();
    const text = cell ? readText(cell) : null;
    return text === null || refused(text) ? text : read(text);
  }
  function optionalAt<Value>(index: number | undefined, read: CellReader<Value>): Value | null {
    const value = cellAt(index, read);
    if (!refused(value)) return value;
    notes.push(`${headings[index ?? 0]}: ${value.message}`);
    return null;
  }
  const text = (column: Column) => optionalAt(columns.get(column), asText);
  const value = <Value>(column: Column, read: CellReader<Value>) => optionalAt(columns.get(column), unlessBlank(read));
  const day = (column: Column) =>
    value(column, (cell) =>
      readDay(countsFrom1904 && Number(cell) ? String(Number(cell) + DAYS_FROM_1900_TO_1904) : cell),
    );

  // Beside a column for the organisation, or for the first name alone, "Name" is the person's.
  const nameIsPersonal = columns.has("organisation") || (columns.has("firstName") && !columns.has("lastName"));
  const organisation = cellAt(columns.get(nameIsPersonal ? "organisation" : "name"), asText);
  const email = cellAt(columns.get("email"), unlessBlank(readEmail));
  if (refused(organisation) || refused(email))
    return refusal("BAD_ROW", [organisation, email].flatMap((cell) => (refused(cell) ? cell.message : [])).join(" "));
  const lastName = text("lastName") ?? (nameIsPersonal ? text("name") : null);
  const person = text("person") ?? ([text("firstName"), lastName].filter(Boolean).join(" ") || email?.person || null);
  const name = organisation ?? person ?? email?.address;
  if (!name) return refusal("BAD_ROW", notes.join(" ") || "The row has neither a name nor an address.");
  if (SUM_LABEL.test(name) && !email && !person && !text("website")?.includes("."))
    return refusal("BAD_ROW", `"${name}" looks like a sum. If it is an organisation, add its website or address.`);

  const fields: OwnFields = {};
  for (const [field, index] of own) {
    const read = (cell: string) => readOwnField(cell, declared[field]);
    const found = optionalAt(index, (declared[field]?.type ?? "text") === "text" ? read : unlessBlank(read));
    if (found !== null) fields[field] = found;
  }
  const notesBefore = notes.length;
  // A cell that may mean an opt-out must not make a fresh contact.
  const blocked = value("blocked", readBlocked) ?? (notes.length > notesBefore ? "operator" : null);
  const record = {
    name,
    email: email?.address ?? null,
    website: value("website", readWebsite),
    person,
    country: value("country", readCountry),
    language: value("language", readLanguage),
    form: value("form", readForm),
    basis: value("basis", readBasis),
    obtainedFrom: text("obtainedFrom"),
    obtainedAt: day("obtainedAt"),
    category: text("category"),
    city: text("city"),
    description: text("description"),
    text: text("text"),
    attempts: value("attempts", readCount),
    lastContact: day("lastContact"),
    repliedAt: day("repliedAt"),
    blocked,
    removed: value("removed", readFlag),
    profileUrls: value("profileUrls", readPaths),
    formerNames: value("formerNames", (cell) => cell.split("\n").flatMap((line) => line.trim() || [])),
    organisationId: value("organisationId", readOrganisationId),
    fields,
  } as const;
  return { ...record, ...(!organisation && { unnamed: true }), ...(notes.length > 0 && { notes }) };
}
