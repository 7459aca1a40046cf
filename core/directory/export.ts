import { and, gt, isNull } from "drizzle-orm";
import { z } from "zod";
import {
  type Contact,
  contacts,
  type Organisation,
  type OwnFields,
  organisations,
  suppressions,
} from "../../d1/schema/directory.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { operation } from "../base/operation.ts";
import type { DeclaredFields } from "../base/settings/public.ts";
import { type ContactRecord, EMPTY_RECORD } from "./files/contact-record.ts";
import { declaredAs } from "./files/own-fields.ts";
import { writeContacts } from "./files/write-contacts.ts";
import { union } from "./organisations/record.ts";
import { type Listing, listingsOf } from "./profiles/publish.ts";
import { FINAL_REASONS } from "./suppression.ts";

const READ_AT_ONCE = 2000;

const dayOf = (at: Date | null) => at?.toISOString().slice(0, 10) ?? null;

/** A column that was imported before its field was declared goes under that field, unless that has a value. */
function fieldsOf(own: OwnFields, extras: OwnFields, declared: DeclaredFields): OwnFields {
  const all = [...Object.entries(own), ...Object.entries(extras)];
  const loose = all.map(([name, value]) => [declaredAs(name, declared) ?? name, value]);
  return Object.fromEntries([...loose, ...Object.entries(own).filter(([name]) => name in declared)]);
}

function organisationRow(record: Organisation, listing: Listing | undefined): ContactRecord {
  const { id, name, website, category, city, description, text, formerNames, fields } = record;
  const paths = union(record.formerPaths, listing && listing.state !== "removed" ? [listing.path] : []).sort();
  const history = { formerNames, profileUrls: paths, removed: listing?.state === "removed" || null };
  return { ...EMPTY_RECORD, organisationId: id, name, website, category, city, description, text, fields, ...history };
}

function contactCells(contact: Contact, reason: string | undefined): Partial<ContactRecord> {
  const { email, person, country, language, form, basis, obtainedFrom, obtainedAt, attempts } = contact;
  const isFinal = FINAL_REASONS.some((final) => final === reason);
  const blocked = isFinal ? "opt-out" : reason === "bounce" ? reason : reason ? "operator" : null;
  const history = {
    attempts,
    lastContact: dayOf(contact.lastMailAt),
    repliedAt: dayOf(contact.repliedAt),
    blocked,
  } as const;
  return { email, person, country, language, form, basis, obtainedFrom, obtainedAt, ...history };
}

/** One row for each contact, and one for each organisation that has none. */
async function* allRows(ctx: Context): AsyncGenerator<ContactRecord[]> {
  const { store } = ctx;
  const declared = ctx.settings.directory.fields;
  for (let last: number | undefined = 0; last !== undefined; ) {
    const selection = { where: gt(organisations.seq, last), orderBy: organisations.seq, limit: READ_AT_ONCE };
    const some: Organisation[] = await store.all(organisations, selection);
    const ids = some.map(({ id }) => id);
    const where = and(among(contacts.organisationId, ids), isNull(contacts.trashedAt));
    const [listed, people] = await Promise.all([listingsOf(ctx, some), store.all(contacts, { where })]);
    const hashes = people.map(({ addressHash }) => addressHash);
    const blocks = await store.all(suppressions, { where: among(suppressions.key, hashes) });
    const reasons = new Map(blocks.map(({ key, reason }) => [key, reason]));
    const byOrganisation = Map.groupBy(
      people.sort((a, b) => a.seq - b.seq),
      ({ organisationId }) => organisationId,
    );
    yield some.flatMap((record) => {
      const row = organisationRow(record, listed.get(record.id));
      return (byOrganisation.get(record.id) ?? [undefined]).map((contact) => ({
        ...row,
        ...(contact && contactCells(contact, reasons.get(contact.addressHash))),
        fields: fieldsOf(record.fields, contact?.extras ?? {}, declared),
      }));
    });
    last = some[READ_AT_ONCE - 1]?.seq;
  }
}

export const exportDirectory = operation({
  name: "directory_export",
  summary: "Export every organisation and contact as CSV, in the form that an import reads.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({}),
  output: z.object({ csv: z.string() }),
  run: async (ctx) => ({
    csv: writeContacts((await Array.fromAsync(allRows(ctx))).flat(), ctx.settings.directory.fields),
  }),
});
