import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import {
  type CellReader,
  readBasis,
  readCountry,
  readDay,
  readEmail,
  readForm,
  readLanguage,
  readWebsite,
} from "./cells.ts";
import type { ContactRecord } from "./contact-record.ts";
import { unguardFormulas } from "./formula-guard.ts";
import type { Column } from "./headings.ts";

const MAX_CELL_LENGTH = 10_000;
const DAYS_FROM_1900_TO_1904 = 1462;

/** What people type for "not known". */
const BLANK = /^([-–—?]+|n\/a|k\. ?a\.|null|unknown|unbekannt)?$/i;

/** What is left of letters that were read in a wrong encoding, here or before. No name has these. */
const MISREAD = /[\u0080-\u009f\ufffd]|Ã[\u00a0-\u00bf]/u;

/** The contact in one row, or all that is wrong with the row. */
export function contactIn(
  cells: string[],
  columns: (Column | undefined)[],
  countsFrom1904: boolean,
): ContactRecord | Refusal {
  if (cells.slice(columns.length).some((cell) => cell.trim())) {
    return refusal(
      "BAD_ROW",
      "The row has more cells than there are headings. Quote text that holds the separator, or add a heading.",
    );
  }
  if (cells.some((cell) => cell.length > MAX_CELL_LENGTH)) {
    return refusal("BAD_ROW", `A cell is longer than ${MAX_CELL_LENGTH} characters. Shorten it.`);
  }
  if (cells.some((cell) => MISREAD.test(cell)))
    return refusal("BAD_ROW", 'The row has letters in an encoding that cannot be told. Save the file as "CSV UTF-8".');
  const faults: string[] = [];
  const text = (column: Column) =>
    unguardFormulas(cells[columns.indexOf(column)]?.trim() ?? "")
      .normalize()
      .replaceAll("\u00a0", " ") || null;

  function value<Value>(column: Column, read: CellReader<Value>): Value | null {
    const written = text(column)?.replaceAll("\u200b", "") ?? "";
    const result = BLANK.test(written) ? null : read(written);
    if (!refused(result)) return result;
    faults.push(result.message);
    return null;
  }

  const email = value("email", readEmail);
  const website = value("website", readWebsite);
  // Beside a column for the organisation, or for the first name alone, "Name" is the person's.
  const nameIsPersonal =
    columns.includes("organisation") || (columns.includes("firstName") && !columns.includes("lastName"));
  const lastName = text("lastName") ?? (nameIsPersonal ? text("name") : null);
  const person = text("person") ?? ([text("firstName"), lastName].filter(Boolean).join(" ") || email?.person || null);
  const organisation = text(nameIsPersonal ? "organisation" : "name");
  const name = organisation ?? person ?? email?.address;
  const shifted = (day: string) => (countsFrom1904 && Number(day) ? String(Number(day) + DAYS_FROM_1900_TO_1904) : day);
  const details = {
    country: value("country", readCountry),
    language: value("language", readLanguage),
    form: value("form", readForm),
    basis: value("basis", readBasis),
    obtainedFrom: text("obtainedFrom"),
    obtainedAt: value("obtainedAt", (day) => readDay(shifted(day))),
    category: text("category"),
    city: text("city"),
    description: text("description"),
  };
  if (faults.length > 0 || !name)
    return refusal("BAD_ROW", faults.join(" ") || "The row has neither a name nor an address.");
  return { name, email: email?.address ?? null, website, person, ...details, ...(!organisation && { unnamed: true }) };
}
