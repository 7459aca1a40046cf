import Papa from "papaparse";
import type { DeclaredFields } from "../../base/settings/public.ts";
import { type ContactRecord, FIELDS } from "./contact-record.ts";
import { guardFormulas } from "./formula-guard.ts";
import { labelOf, ownFieldText } from "./own-fields.ts";

function cellOf(value: ContactRecord[(typeof FIELDS)[number]]): string {
  if (value === true) return "yes";
  return Array.isArray(value) ? value.join("\n") : String(value ?? "");
}

/** Contacts as CSV that Excel opens as UTF-8, in which no cell becomes a formula. */
export function writeContacts(records: ContactRecord[], declared: DeclaredFields = {}): string {
  const undeclared = new Set(records.flatMap(({ fields }) => Object.keys(fields).filter((name) => !declared[name])));
  const own = [...Object.keys(declared), ...[...undeclared].sort()];
  const rows = records.map((record) => [
    ...FIELDS.map((field) => cellOf(record[field])),
    ...own.map((name) => ownFieldText(record.fields[name])),
  ]);
  const table = [[...FIELDS, ...own.map((name) => labelOf(name, declared))], ...rows];
  const guarded = table.map((cells) => cells.map(guardFormulas));
  return `\ufeff${Papa.unparse(guarded, { quotes: (cell: string) => /[;\t]/.test(cell) })}\r\n`;
}
