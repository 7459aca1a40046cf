import { z } from "zod";
import { possibleDuplicates } from "../../../d1/schema/directory.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Context } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anUpload, consumeUpload } from "../../base/uploads.ts";
import { ERASED } from "../contact-operations.ts";
import { type ContactRow, type GoodRow, openContacts } from "../files/read-contacts.ts";
import { UNANSWERED } from "../organisations/duplicates.ts";
import { categoriesOf } from "../organisations/record.ts";
import { upgradeRefusal } from "../organisations/upgrade.ts";
import { isOwnAddress } from "../privacy.ts";
import { addressHash, ERASURE_TOMBSTONE } from "../suppression.ts";
import { storeRows } from "./store.ts";

const ROWS_PER_BATCH = 1000;
const TRIES = 3;
const MAX_NOTES = 1000;
const ROWS_NAMED = 50;

const importReport = z.object({
  message: z.string(),
  ok: z.boolean().describe("False if no row was taken"),
  rows: z.int(),
  newContacts: z.int(),
  newOrganisations: z.int(),
  refused: z.array(z.object({ row: z.int(), error: z.string() })),
  notes: z
    .array(z.object({ row: z.int(), note: z.string() }))
    .describe(`The first ${MAX_NOTES} remarks on rows that were taken, such as a cell that was left out`),
  possibleDuplicates: z.int().describe("The pairs that wait for a person"),
  undeclared: z.array(z.string()).describe("Columns that were kept as private text"),
  ignored: z.array(z.string()),
});
type Report = Omit<z.infer<typeof importReport>, "message" | "ok">;

async function* batchesOf(pieces: AsyncIterable<ContactRow[]>): AsyncGenerator<ContactRow[]> {
  const rows: ContactRow[] = [];
  for await (const piece of pieces) {
    rows.push(...piece);
    while (rows.length >= ROWS_PER_BATCH) yield rows.splice(0, ROWS_PER_BATCH);
  }
  if (rows.length > 0) yield rows;
}

function screened(ctx: Context, row: ContactRow, erased: Set<string>): ContactRow {
  if ("error" in row || !row.email) return row;
  if (erased.size > 0 && erased.has(addressHash(ctx, row.email))) return { row: row.row, error: ERASED.message };
  if (!row.blocked || !isOwnAddress(ctx, row.email)) return row;
  return {
    ...row,
    blocked: null,
    notes: [...(row.notes ?? []), `${row.email} is your own address, so it is not blocked.`],
  };
}

/** An import that breaks off is safe to repeat. A batch that an edit or an erasure has come between is read again. */
async function importAll(
  ctx: Context,
  file: string,
  pieces: AsyncIterable<ContactRow[]>,
  report: Report,
): Promise<Refusal | undefined> {
  const categories = await categoriesOf(ctx);
  let erased = new Set(await ctx.tombstones.list(ERASURE_TOMBSTONE));
  for await (const batch of batchesOf(pieces)) {
    for (let tries = 1; ; tries++) {
      const rows = batch.map((row) => screened(ctx, row, erased));
      const good = rows.filter((row): row is GoodRow => !("error" in row));
      const stored = await storeRows(ctx, good, { file, categories });
      const no = await ctx.commit(stored.writes);
      if (no && tries === TRIES)
        return refusal(
          no.code,
          `The directory kept changing, so the import stopped before row ${batch[0]?.row}. Import the file again.`,
        );
      if (no) {
        erased = new Set(await ctx.tombstones.list(ERASURE_TOMBSTONE));
        continue;
      }
      const notes = [...good.flatMap(({ row, notes = [] }) => notes.map((note) => ({ row, note }))), ...stored.notes];
      report.rows += good.length;
      report.newContacts += stored.newContacts;
      report.newOrganisations += stored.added;
      report.refused.push(...rows.filter((row) => "error" in row));
      report.notes.push(...notes.sort((a, b) => a.row - b.row).slice(0, MAX_NOTES - report.notes.length));
      break;
    }
  }
}

function messageOf({ rows, newContacts, refused, notes, possibleDuplicates, undeclared, ignored }: Report): string {
  const remarks = [...refused.map(({ row, error }) => ({ row, note: error })), ...notes];
  return [
    `Rows taken: ${rows}. New contacts: ${newContacts}. Rows refused: ${refused.length}.`,
    possibleDuplicates > 0 && `Possible duplicates: ${possibleDuplicates}, under Directory.`,
    ...remarks.slice(0, ROWS_NAMED).map(({ row, note }) => `Row ${row}: ${note}`),
    remarks.length > ROWS_NAMED &&
      `Further remarks: ${remarks.length - ROWS_NAMED}, which nightdesk contact import --json lists.`,
    undeclared.length > 0 && `Kept as private text, since directory.fields lacks them: ${undeclared.join(", ")}.`,
    ignored.length > 0 && `Not read: ${ignored.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

export const importContacts = operation({
  name: "contact_import",
  summary: "Import organisations and contacts from a CSV or xlsx file. A bad row is named and the rest go in.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ file: anUpload }),
  output: importReport,
  run: (ctx, { file }) =>
    consumeUpload(ctx, file, async ({ size, body }) => {
      await body.cancel();
      async function* open(): AsyncGenerator<Uint8Array> {
        yield* (await ctx.files.get(keys.upload(file.upload)))?.body ?? [];
      }
      const read = (await upgradeRefusal(ctx)) ?? (await openContacts({ size, open }, ctx.settings.directory.fields));
      if (refused(read)) return read;
      const { rows, ...columns } = read;
      const report = {
        rows: 0,
        newContacts: 0,
        newOrganisations: 0,
        refused: [],
        notes: [],
        possibleDuplicates: 0,
        ...columns,
      };
      const no = await importAll(ctx, file.upload, rows, report);
      report.possibleDuplicates = await ctx.store.count(possibleDuplicates, UNANSWERED);
      return no ?? { ...report, ok: report.rows > 0, message: messageOf(report) };
    }),
});
