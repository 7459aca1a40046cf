import { and, eq, isNull, not } from "drizzle-orm";
import { contacts, listings, type Organisation, organisations } from "../../d1/schema/directory.ts";
import { backlinks, interviews, mentions } from "../../d1/schema/interviews.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { contactIdOf, organisationIdOf, profilesOf } from "./contacts.ts";
import type { ContactRecord } from "./files/contact-record.ts";
import { addressHash } from "./suppression.ts";

type OrganisationRow = Pick<Organisation, "id" | "name" | "website" | "category" | "city" | "description">;

/** A contact in its organisation, as stored or as an earlier row has left it. */
type Known = Omit<OrganisationRow, "id"> & Pick<ContactRecord, "email" | "person"> & { organisationId: string };

interface Placed {
  record: ContactRecord;
  organisation: OrganisationRow;
  /** The contact as stored, if its organisation was a sketch of this one: without its city, or named after the person. */
  replaces?: Known;
}

function organisationRow(id: string, fields: Omit<OrganisationRow, "id">): OrganisationRow {
  const { name, website, category, city, description } = fields;
  return { id, name, website, category, city, description };
}

/** The organisation that a record means. What it leaves open, the stored contact settles. */
function place(ctx: Context, record: ContactRecord, stored: Known | undefined): Placed {
  const meant = stored && record.unnamed ? { ...record, name: stored.name } : record;
  const organisation = organisationRow(organisationIdOf(ctx, meant), meant);
  if (!stored || stored.organisationId === organisation.id) return { record, organisation };

  const sameName = stored.name.toLowerCase() === meant.name.toLowerCase();
  if (sameName && !record.city) return { record, organisation: { ...organisation, id: stored.organisationId } };
  const isSketch = sameName ? !stored.city : [stored.email, stored.person].includes(stored.name);
  return { record, organisation, replaces: isSketch ? stored : undefined };
}

/** Row by row, so that a file that has an address twice gives the same result when it is imported again. */
function placeAll(ctx: Context, records: ContactRecord[], stored: Known[]): Placed[] {
  const known = new Map(stored.map((one) => [one.email, one]));
  return records.map((record) => {
    const before = known.get(record.email);
    const placed = place(ctx, record, before);
    const { id: organisationId, ...fields } = placed.organisation;
    const kept = placed.replaces || before?.organisationId === organisationId ? before : undefined;
    const now = { ...fields, organisationId, email: record.email, person: record.person };
    const stated = Object.fromEntries(Object.entries(now).filter(([, value]) => value !== null));
    if (record.email) known.set(record.email, { ...now, ...kept, ...stated });
    return placed;
  });
}

/** What was known of a sketch, as a row of the organisation that replaces it. */
function inherited({ organisation, replaces }: Placed): OrganisationRow[] {
  if (!replaces) return [];
  const { website, category, description } = replaces;
  return [{ ...organisation, website, category, description }];
}

/** Left behind, a sketch would be a second entry, which no erasure finds. */
function dropUnused(ctx: Context, ids: string[]): Write {
  const { store } = ctx;
  const uses = [
    store.exists(listings, eq(listings.id, organisations.id)),
    ...[contacts, interviews, mentions, backlinks].map((table) =>
      store.exists(table, eq(table.organisationId, organisations.id)),
    ),
  ];
  const unused = and(among(organisations.id, ids), isNull(organisations.listAt), ...uses.map(not));
  return ids.length > 0 && store.delete(organisations, unused);
}

function contactRows(ctx: Context, { record, organisation }: Placed) {
  const { email, person, country, language, form, basis, obtainedFrom, obtainedAt } = record;
  if (!email) return [];
  const keys = { id: contactIdOf(ctx, email), organisationId: organisation.id, addressHash: addressHash(ctx, email) };
  return [{ ...keys, email, person, country, language, form, basis, obtainedFrom, obtainedAt }];
}

/** Adds or updates. An organisation is known by name and city, a contact by its address, and an empty field erases nothing. */
export async function storeContacts(ctx: Context, records: ContactRecord[]): Promise<Write> {
  const { store } = ctx;
  const ids = records.flatMap(({ email }) => (email ? contactIdOf(ctx, email) : []));
  const stored = await profilesOf(ctx, await store.all(contacts, { where: among(contacts.id, ids) }));
  const placed = placeAll(ctx, records, stored);

  const named = new Set(placed.map(({ organisation }) => organisation.id));
  const heirs = placed.flatMap(inherited);
  const where = among(
    organisations.id,
    heirs.map(({ id }) => id),
  );
  const existing = await store.all(organisations, { where });
  return [
    store.merge(organisations, "id", [
      ...heirs,
      // What an organisation has of its own comes before what it inherits.
      ...existing.map(({ id, ...rest }) => organisationRow(id, rest)),
      ...placed.map(({ organisation }) => organisation),
    ]),
    store.update(organisations, { addedAt: ctx.now() }, isNull(organisations.addedAt)),
    store.merge(
      contacts,
      "id",
      placed.flatMap((one) => contactRows(ctx, one)),
    ),
    dropUnused(
      ctx,
      placed.flatMap(({ replaces }) => replaces?.organisationId ?? []).filter((id) => !named.has(id)),
    ),
  ];
}
