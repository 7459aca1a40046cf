import { and, eq, ne, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type Organisation, type OwnFields, organisationKeys, organisations } from "../../../d1/schema/directory.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { notFound, type Present } from "../../base/operation.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { ownFieldText } from "../files/own-fields.ts";
import { keysOf, plainName, plainSite, shortHash } from "./identity.ts";

export const DETAILS = ["name", "website", "category", "city", "description", "text"] as const;
export type Detail = (typeof DETAILS)[number];

/** An organisation as code works on it. */
export type OrganisationRecord = Omit<Organisation, "seq" | "ownerId" | "importedIn" | "upgradeAt" | "listAt">;

const upTo = (length: number) => z.string().trim().min(1).max(length);

/** What an edit can change. A field that is left out stays, and null empties it. */
export const editableDetails = z.strictObject({
  name: upTo(200).optional(),
  website: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .nullish(),
  category: upTo(100).nullish(),
  city: upTo(100).nullish(),
  description: upTo(2000).nullish().describe("One or two sentences, for lists"),
  text: upTo(6000).nullish().describe("Plain text, with an empty line between paragraphs"),
  fields: z
    .record(z.string(), z.union([upTo(2000), z.number(), z.array(upTo(200)).max(100)]).nullable())
    .optional()
    .describe('Your own fields by name, as in {"canton": "BE"}'),
  formerPaths: z.array(upTo(500)).max(100).optional().describe("Addresses on the site that redirect to the profile"),
});
export type Changes = z.infer<typeof editableDetails>;

export const CHANGED_MEANWHILE = "The organisation has changed meanwhile. Look at it again.";

export function newOrganisation(name: string, addedAt: Date, id = newId("org")): OrganisationRecord {
  const details = { website: null, category: null, city: null, description: null, text: null };
  return { id, name, ...details, fields: {}, formerNames: [], formerPaths: [], corrected: [], version: 0, addedAt };
}

/** An organisation's id, or that of the one that it was merged into. */
export function presentId({ store }: Context, id: string): SQL {
  const heir = store.select(organisationKeys, organisationKeys.organisationId, eq(organisationKeys.key, id));
  return sql`coalesce(${heir}, ${id})`;
}

export async function findOrganisation(ctx: Context, id: string): Promise<Organisation | Refusal> {
  return (await ctx.store.one(organisations, eq(organisations.id, presentId(ctx, id)))) ?? notFound("organisation", id);
}

/** What an edit would replace. An own field is edited as text, and one without a value is empty. */
export async function presentDetails(ctx: Context, id: string): Promise<Present | Refusal> {
  const record = await findOrganisation(ctx, id);
  if (refused(record)) return record;
  const names = Object.keys({ ...ctx.settings.directory.fields, ...record.fields });
  return { ...record, fields: Object.fromEntries(names.map((name) => [name, ownFieldText(record.fields[name])])) };
}

export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

/** How `corrected` notes a value of a field. */
export function correctionOf(field: string, value: OwnFields[string]): string {
  const text = ownFieldText(value);
  return shortHash(field, field === "website" ? plainSite(text) : plainName(text));
}

export function wasCorrected({ corrected }: OrganisationRecord, field: string, value: OwnFields[string]): boolean {
  return corrected.length > 0 && corrected.includes(correctionOf(field, value));
}

/** The former names, once an organisation is called `name` and has also been called these. */
export function formerNamesBeside(name: string, others: string[]): string[] {
  const byPlain = new Map(others.map((other) => [plainName(other), other]));
  byPlain.delete(plainName(name));
  return [...byPlain.values()];
}

/** The record after an edit. What the edit replaces is noted, so that the file that it came from cannot bring it back. */
export function edited(record: OrganisationRecord, changes: Changes): OrganisationRecord {
  const corrected = new Set(record.corrected);
  function replace<Value extends OwnFields[string] | null>(field: string, old: Value, value: Value | undefined): Value {
    if (value === undefined || ownFieldText(value) === ownFieldText(old)) return old;
    if (value !== null) corrected.delete(correctionOf(field, value));
    if (old !== null) corrected.add(correctionOf(field, old));
    return value;
  }
  const next = { ...record, fields: { ...record.fields }, formerPaths: changes.formerPaths ?? record.formerPaths };
  for (const field of DETAILS) Object.assign(next, { [field]: replace(field, record[field], changes[field]) });
  for (const [name, given] of Object.entries(changes.fields ?? {})) {
    const value = replace(`fields.${name}`, record.fields[name] ?? null, given);
    if (value === null) delete next.fields[name];
    else next.fields[name] = value;
  }
  const formerNames = formerNamesBeside(next.name, [...record.formerNames, record.name]);
  return { ...next, formerNames, corrected: [...corrected] };
}

/** Refuses a change unless these organisations are as they were read. */
export function onlyIfUnchanged({ store }: Context, read: Pick<Organisation, "id" | "version">[]): Write {
  const ids = read.map(({ id }) => id);
  const sum = read.reduce((total, { version }) => total + version + 1, 0);
  const present = store.select(organisations, sql`total(${organisations.version} + 1)`, among(organisations.id, ids));
  return onlyIf(sql`${present} = ${sum}`, "CHANGED", CHANGED_MEANWHILE);
}

/** The row that stores a record as its next version. */
export function rowOf(record: OrganisationRecord): OrganisationRecord & { upgradeAt: null } {
  const { id, name, website, category, city, description, text, fields, formerNames, formerPaths, corrected } = record;
  const details = { id, name, website, category, city, description, text, fields, formerNames, formerPaths, corrected };
  return { ...details, addedAt: record.addedAt, version: record.version + 1, upgradeAt: null };
}

/** Stores a record, new or changed, and indexes it. The keys that it had stay, so it is still found by them. */
export function saveOrganisation({ store }: Context, record: OrganisationRecord): Write {
  const row = rowOf(record);
  const { upgradeAt: _, ...set } = row;
  return [
    store.insert(organisations, row, { key: [organisations.id], set }),
    store.insert(
      organisationKeys,
      keysOf(record).map((key) => ({ key, organisationId: record.id })),
    ),
  ];
}

/** Each category in use, by its lower case. */
export async function categoriesOf({ store }: Context, but = ""): Promise<Map<string, string>> {
  const { category, id } = organisations;
  const where = and(sql`${category} is not null`, ne(id, but));
  const found = await store.pick(
    organisations,
    { category },
    { where, groupBy: [category], orderBy: sql`count(*), min(${organisations.seq}) desc` },
  );
  return new Map(found.flatMap(({ category }) => (category ? [[category.toLowerCase(), category]] : [])));
}
