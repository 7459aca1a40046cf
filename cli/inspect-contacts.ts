import { refused } from "../core/base/refusal.ts";
import { type GoodRow, readContacts } from "../core/directory/files/read-contacts.ts";
import { MAX_FILE_BYTES } from "../core/directory/files/table.ts";
import { readFileUpTo } from "./read-file.ts";

type ContactInspection = Omit<GoodRow, "row"> | { row: number; error: string } | { file: string; error: string };

/** What an import would read from a file, row by row. What it would leave out is noted on standard error. */
export async function inspectContacts(file: string): Promise<ContactInspection[]> {
  const bytes = await readFileUpTo(file, MAX_FILE_BYTES);
  const contacts = refused(bytes) ? bytes : await readContacts(bytes);
  if (refused(contacts)) return [{ file, error: contacts.message }];
  if (contacts.ignored.length > 0) console.error(`Not read: ${contacts.ignored.join(", ")}.`);
  return contacts.rows.map((one) => {
    if ("error" in one) return one;
    const { row: _row, unnamed: _unnamed, ...contact } = one;
    return contact;
  });
}
