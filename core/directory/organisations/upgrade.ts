import { and, eq, gt, isNotNull, lte, sql } from "drizzle-orm";
import {
  contacts,
  listings,
  type Organisation,
  organisationKeys,
  organisations,
} from "../../../d1/schema/directory.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import type { Sweep } from "../../base/parts.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { type ProfilePage, profilePage } from "../../publish/page-formats.ts";
import { PROFILE } from "../profiles/publish.ts";
import { buryProfile } from "../profiles/removal.ts";
import { readCandidates, type Stored } from "./candidates.ts";
import { askAbout, type Pair } from "./duplicates.ts";
import { keysOf, plainName, plainSite } from "./identity.ts";
import { mergeOrganisations } from "./merge.ts";
import {
  categoriesOf,
  DETAILS,
  edited,
  findOrganisation,
  type OrganisationRecord,
  onlyIfUnchanged,
  rowOf,
} from "./record.ts";

// In formats 1 and 2 an id came from name and city, and an edit reached only the profile. SQL can neither compare such
// names nor publish a redirect, so the migration marks every row as due, and this does the rest.

const ROWS_AT_ONCE = 500;
/** Each takes some 10 queries. */
const MERGES_AT_ONCE = 10;
const STEPS_AT_ONCE = 2;

/** The record with the edits that its profile has had since `first`. What a later import has changed stays. */
export function withEditsOf(record: OrganisationRecord, page: ProfilePage, first = page): OrganisationRecord {
  const wasEdited = (field: (typeof DETAILS)[number]) =>
    field === "name" || field === "city" || record[field] === null || record[field] === first[field];
  const changed = DETAILS.filter(wasEdited).filter((field) => page[field] !== null || first[field] !== null);
  return edited(record, Object.fromEntries(changed.map((field) => [field, page[field]])));
}

async function indexSome(ctx: Context, rows: Organisation[]): Promise<Write> {
  const { store } = ctx;
  const ids = rows.map(({ id }) => id);
  const listed = new Map((await store.all(listings, { where: among(listings.id, ids) })).map((row) => [row.id, row]));
  const paths = [...listed.values()].map(({ path }) => path);
  const where = and(
    among(pages.path, paths),
    eq(pages.kind, PROFILE.kind),
    eq(pages.revision, 1),
    isNotNull(pages.content),
  );
  const firsts = await store.pick(pages, { id: pages.subject, content: pages.content }, { where });
  const firstOf = new Map(firsts.map(({ id, content }) => [id, profilePage.parse(JSON.parse(content ?? ""))]));
  const categories = await categoriesOf(ctx);
  const writes: Write[] = [onlyIfUnchanged(ctx, rows)];
  const records: OrganisationRecord[] = [];
  for (const row of rows) {
    const listing = listed.get(row.id);
    const record = listing ? withEditsOf(row, profilePage.parse(listing.page), firstOf.get(row.id)) : row;
    if (listing?.state === "removed") await buryProfile(ctx, record, listing.path);
    records.push({ ...record, category: categories.get(record.category?.toLowerCase() ?? "") ?? record.category });
    // A merge leaves a stored value in the place of a null.
    const emptied = DETAILS.filter((field) => record[field] === null && row[field] !== null);
    const set = Object.fromEntries(emptied.map((field) => [field, null]));
    writes.push(emptied.length > 0 && store.update(organisations, set, eq(organisations.id, row.id)));
  }
  const keys = [...rows, ...records].flatMap((one) => keysOf(one).map((key) => ({ key, organisationId: one.id })));
  return [
    writes,
    store.merge(organisations, ["id"], records.map(rowOf)),
    store.merge(organisationKeys, ["key", "organisationId"], keys),
  ];
}

/** Whether two of the same name are what an import left behind when it filled in or changed a city. */
export function isLeftover(a: Stored, b: Stored, personal: boolean): boolean {
  const differ = (field: "city" | "website", plain: (text: string) => string) => {
    const [one, other] = [a.record[field], b.record[field]];
    return one !== null && other !== null && plain(one) !== plain(other);
  };
  const namesOf = ({ record }: Stored) => new Set([record.name, ...record.formerNames].map(plainName));
  if (namesOf(a).isDisjointFrom(namesOf(b))) return false;
  if (!differ("city", plainName)) return true;
  const sameSite = a.record.website !== null && b.record.website !== null && !differ("website", plainSite);
  const wasLeft = ([a, b] as const).some((one) => one.contacts === 0 && one.record.city !== null);
  const moved = a.record.corrected.length + b.record.corrected.length > 0 || a.contacts + b.contacts > 0;
  return personal ? wasLeft : sameSite && wasLeft && moved;
}

/** For each of these names, the organisation of a contact who is called so or has that address. */
async function organisationsOfPeople(ctx: Context, names: string[]): Promise<Map<string, string>> {
  const { person, email, organisationId } = contacts;
  const where = sql`${among(person, names)} or ${among(email, names)}`;
  const found = await ctx.store.pick(contacts, { person, email, organisationId }, { where });
  return new Map(found.flatMap((one) => [one.email, one.person ?? ""].map((name) => [name, one.organisationId])));
}

/** The details that count are those that a person has corrected, and else those that the contacts have come to. */
function keptFirst(a: Stored, b: Stored): Pair {
  const weight = ({ record, contacts }: Stored) => 2 * Number(record.corrected.length > 0) + Number(contacts > 0);
  return weight(a) >= weight(b) ? [a.record.id, b.record.id] : [b.record.id, a.record.id];
}

async function mergeSome(ctx: Context, rows: Organisation[]): Promise<Refusal | undefined> {
  const people = await organisationsOfPeople(
    ctx,
    rows.map(({ name }) => name),
  );
  const sought = rows.map(({ id, name, city, website, formerNames }) => {
    const theirs = people.get(name);
    const contactAt = theirs && theirs !== id ? { id: theirs, personal: true } : undefined;
    return { self: id, name, city, website, formerNames, contactAt };
  });
  const { candidates } = await readCandidates(ctx, sought);
  const [done, pairs, merged]: [string[], Pair[], Set<string>] = [[], [], new Set()];
  for (const one of sought) {
    const self = candidates.get(one.self);
    const { same, maybe } = candidates.match(self?.contacts ? { ...one, contactAt: undefined } : one, one.self);
    const others = [...(same ? [same] : []), ...maybe];
    // What was read of these is out of date, so they wait for the next step.
    if (merged.has(one.self) || others.some(({ record }) => merged.has(record.id))) continue;
    const isSure = self && same && maybe.length === 0 && isLeftover(self, same, people.has(one.name));
    const back = isSure ? candidates.match({ ...same.record, id: null }, same.record.id) : undefined;
    if (!isSure || (back?.same && back.same !== self) || back?.maybe.some((third) => third !== self)) {
      pairs.push(...others.map(({ record }): Pair => [one.self, record.id]));
      done.push(one.self);
    } else if (merged.size < 2 * MERGES_AT_ONCE) {
      const [kept, other] = await Promise.all(keptFirst(self, same).map((id) => findOrganisation(ctx, id)));
      if (!kept || !other || refused(kept) || refused(other)) continue;
      const no = await ctx.commit((await mergeOrganisations(ctx, kept, other)).writes);
      if (no) return no;
      merged.add(kept.id).add(other.id);
    }
  }
  const open = pairs.filter((pair) => !pair.some((id) => merged.has(id)));
  return ctx.commit(
    askAbout(ctx, open),
    ctx.store.update(organisations, { upgradeAt: null }, among(organisations.id, done)),
  );
}

/** Takes the upgrade one step further, and says whether any was left. All rows are indexed before any is compared. */
async function upgradeSome(ctx: Context): Promise<boolean> {
  const some = (indexed: boolean) =>
    ctx.store.all(organisations, {
      where: and(lte(organisations.upgradeAt, ctx.now()), (indexed ? gt : lte)(organisations.version, 0)),
      limit: ROWS_AT_ONCE,
    });
  const unindexed = await some(false);
  if (unindexed.length > 0) await ctx.commit(await indexSome(ctx, unindexed));
  if (unindexed.length === ROWS_AT_ONCE) return true;
  const rows = await some(true);
  if (rows.length > 0) await mergeSome(ctx, rows);
  return rows.length > 0;
}

export const directoryUpgrade: Sweep = { due: organisations.upgradeAt, advance: upgradeSome };

/** For work that must see every organisation as one record. A small directory is upgraded here and now. */
export async function upgradeRefusal(ctx: Context): Promise<Refusal | undefined> {
  const left = () => ctx.store.count(organisations, isNotNull(organisations.upgradeAt));
  for (let step = 0; (await left()) > 0; step++) {
    if (step > STEPS_AT_ONCE)
      return refusal(
        "BUSY",
        `The directory is being upgraded, with ${await left()} organisations to go. Try again in a few minutes.`,
      );
    await upgradeSome(ctx.as(SYSTEM));
  }
}
