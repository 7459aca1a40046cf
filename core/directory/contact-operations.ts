import { and, eq, isNull, not, sql } from "drizzle-orm";
import { z } from "zod";
import { contacts, organisations } from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { pageOf, paging } from "../base/shapes.ts";
import { today } from "../base/tallies.ts";
import { anUpload, consumeUpload } from "../base/uploads.ts";
import { leaveTrash, trashableRows } from "../governance/trash.ts";
import { normaliseAddress } from "./address.ts";
import { contactIdOf, profilesOf } from "./contacts.ts";
import type { ContactRecord } from "./files/contact-record.ts";
import { readContacts } from "./files/read-contacts.ts";
import { MAX_FILE_BYTES } from "./files/table.ts";
import { writeContacts } from "./files/write-contacts.ts";
import { storeContacts } from "./store-contacts.ts";
import { addressHash, contactIsSuppressed, ERASURE_TOMBSTONE } from "./suppression.ts";

const ERASED = "This person's data was erased at their request, so the address cannot be added again.";
const ROWS_PER_BATCH = 1000;
const ROWS_NAMED = 5;
const EXPORT_PAGE = 2000;

export const anAddress = z
  .string()
  .max(320)
  .refine((text) => normaliseAddress(text) !== undefined, "use one address such as ada@example.org")
  .transform((text) => normaliseAddress(text) ?? text);

const textOrNone = z.string().nullable();
const optionalText = z.string().trim().min(1).max(2000).optional();
const NO_DETAILS = {
  email: null,
  website: null,
  person: null,
  country: null,
  language: null,
  form: null,
  basis: null,
  obtainedFrom: null,
  obtainedAt: null,
  category: null,
  city: null,
  description: null,
};

export const addContact = operation({
  name: "contact_add",
  summary: "Add a contact to the directory, or update the one with this address.",
  callers: ["operator"],
  role: "editor",
  input: z.object({
    name: z.string().trim().min(1).max(200).describe("The organisation"),
    email: anAddress,
    basis: z.enum(contacts.basis.enumValues).describe("Why you may write to them"),
    obtainedFrom: z.string().trim().min(1).max(500).describe("Where you got the address"),
    obtainedAt: z.iso.date().optional().describe("When you got it. Default: today"),
    person: optionalText,
    country: z
      .string()
      .toUpperCase()
      .regex(/^[A-Z]{2}$/, "use a code such as CH")
      .optional(),
    language: z
      .string()
      .regex(/^[a-z]{2,3}(-[A-Z]{2})?$/, "use a tag such as en or de-CH")
      .optional(),
    form: z.enum(contacts.form.enumValues).optional(),
    website: z
      .url({ protocol: /^https?$/ })
      .max(500)
      .optional(),
    category: optionalText,
    city: optionalText,
    description: optionalText,
  }),
  output: z.object({ id: z.string() }),
  async run(ctx, input) {
    if (await ctx.tombstones.has(ERASURE_TOMBSTONE, addressHash(ctx, input.email))) return refusal("ERASED", ERASED);
    const record = { ...NO_DETAILS, obtainedAt: today(ctx), ...input };
    const id = contactIdOf(ctx, input.email);
    const restore = [
      ctx.store.update(contacts, { trashedAt: null }, eq(contacts.id, id)),
      leaveTrash(ctx, "contact", id),
    ];
    return (await ctx.commit(await storeContacts(ctx, [record]), restore)) ?? { id };
  },
});

/** One batch for a whole file would hold it in memory several times over. An import that breaks off is safe to repeat. */
async function storeInBatches(ctx: Context, records: ContactRecord[]): Promise<Refusal | undefined> {
  for (let from = 0; from < records.length; from += ROWS_PER_BATCH) {
    const no = await ctx.commit(await storeContacts(ctx, records.slice(from, from + ROWS_PER_BATCH)));
    if (no) return no;
  }
}

export const importContacts = operation({
  name: "contact_import",
  summary: "Import organisations and contacts from a CSV or xlsx file. A bad row is named and the rest go in.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ file: anUpload }),
  output: z.object({
    message: z.string(),
    rows: z.int(),
    newContacts: z.int(),
    refused: z.array(z.object({ row: z.int(), error: z.string() })),
    ignored: z.array(z.string()),
  }),
  run: (ctx, { file }) =>
    consumeUpload(ctx, file, async (object) => {
      if (object.size > MAX_FILE_BYTES)
        return refusal("TOO_LARGE", `The file is over ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`);
      const read = await readContacts(new Uint8Array(await object.arrayBuffer()));
      if (refused(read)) return read;
      const erased = new Set(await ctx.tombstones.list(ERASURE_TOMBSTONE));
      const rows = read.rows.map((row) =>
        "email" in row && row.email && erased.has(addressHash(ctx, row.email)) ? { row: row.row, error: ERASED } : row,
      );
      const good = rows.filter((row) => "name" in row);
      const before = await ctx.store.count(contacts);
      const no = await storeInBatches(ctx, good);
      const newContacts = (await ctx.store.count(contacts)) - before;
      const bad = rows.filter((row) => "error" in row);
      const message = [
        `Rows taken: ${good.length}. New contacts: ${newContacts}. Rows refused: ${bad.length}.`,
        ...bad.slice(0, ROWS_NAMED).map(({ row, error }) => `Row ${row}: ${error}`),
        ...(read.ignored.length > 0 ? [`Not read: ${read.ignored.join(", ")}.`] : []),
      ].join(" ");
      return no ?? { message, rows: good.length, newContacts, refused: bad, ignored: read.ignored };
    }),
});

export const listContacts = operation({
  name: "contact_list",
  summary: "List the contacts, each with its organisation and how far outreach has got.",
  callers: ["operator"],
  reads: true,
  input: z.object({ find: z.string().max(200).optional().describe("Part of an address"), ...paging }),
  output: pageOf(
    z.object({
      id: z.string(),
      name: z.string(),
      email: z.string(),
      person: textOrNone,
      country: textOrNone,
      language: textOrNone,
      basis: textOrNone,
      obtainedFrom: textOrNone,
      obtainedAt: textOrNone,
      attempts: z.int(),
      repliedAt: z.date().nullable(),
      suppressed: z.boolean(),
    }),
  ),
  async run(ctx, input) {
    const found = input.find ? sql`instr(${contacts.email}, ${input.find.toLowerCase()})` : undefined;
    const { items, next } = await ctx.store.page(contacts, input, and(isNull(contacts.trashedAt), found));
    const where = and(
      among(
        contacts.id,
        items.map(({ id }) => id),
      ),
      contactIsSuppressed(ctx),
    );
    const suppressed = new Set((await ctx.store.pick(contacts, { id: contacts.id }, { where })).map(({ id }) => id));
    return {
      next,
      items: (await profilesOf(ctx, items)).map((one) => ({ ...one, suppressed: suppressed.has(one.id) })),
    };
  },
});

async function* allRecords(ctx: Context): AsyncGenerator<ContactRecord[]> {
  for (let cursor: number | null | undefined; cursor !== null; ) {
    const page = await ctx.store.page(contacts, { cursor, limit: EXPORT_PAGE }, isNull(contacts.trashedAt));
    yield await profilesOf(ctx, page.items);
    cursor = page.next;
  }
  const alone = not(ctx.store.exists(contacts, eq(contacts.organisationId, organisations.id)));
  yield (await ctx.store.all(organisations, { where: alone })).map((one) => ({ ...NO_DETAILS, ...one }));
}

export const exportDirectory = operation({
  name: "directory_export",
  summary: "Export every organisation and contact as CSV, in the form that an import reads.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({}),
  output: z.object({ csv: z.string() }),
  run: async (ctx) => ({ csv: writeContacts((await Array.fromAsync(allRecords(ctx))).flat().reverse()) }),
});

export const trashableContact = trashableRows(contacts, {
  kind: "contact",
  role: "editor",
  label: ({ email }) => email,
});
