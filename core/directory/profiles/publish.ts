import { and, eq, not } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { listings, type Organisation, organisations } from "../../../d1/schema/directory.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { slugOf } from "../../base/slug.ts";
import { type ProfilePage, profilePage } from "../../publish/page-formats.ts";
import { makerOf } from "../../publish/plain-pages.ts";
import { type Change, newChange, queuePage, TAKEDOWN } from "../../publish/queue.ts";
import { destinationOf } from "../../publish/targets/destination.ts";
import { voidSuggestions } from "../../suggestions/approval.ts";
import { inDoubt } from "../organisations/duplicates.ts";
import { type Identity, plainName, plainSite, shortHash } from "../organisations/identity.ts";
import { findOrganisation, type OrganisationRecord, presentId } from "../organisations/record.ts";
import { onlyIfPathsFree, withReadablePaths } from "./addresses.ts";
import { privacyRefusal, publicPart, type Shown } from "./revision.ts";

/** The name of profiles as a kind of page. */
export const PROFILE = { kind: "profile" };
/** The image that a listed organisation may put on its own site. */
export const badgePath = "/badge.svg";
/** The kind of tombstone that `removalMarks` get. */
export const REMOVED_ORGANISATION = "removed-organisation";

export type Listing = typeof listings.$inferSelect & { page: ProfilePage };
type ProfileChanges = Partial<Omit<ProfilePage, "updated" | "by">>;
/** An organisation's profile as it stands, or as it would be published. Revision 0 is not stored yet. */
export type Draftable = Pick<Listing, "id" | "path" | "revision" | "page"> & Partial<Pick<Listing, "state">>;

export const REMOVED = refusal("TAKEN_DOWN", "This profile was removed on request, and cannot be published again.");
const IN_DOUBT = refusal(
  "MAY_BE_DUPLICATE",
  "It may be an organisation that was removed for good. Merge the two or keep them apart, under Directory > Possible duplicates.",
);

/** A path that no other organisation can have. A new profile gets a readable one in its place, if one is free. */
export function profilePath({ id, name }: Pick<Organisation, "id" | "name">): string {
  return `/directory/${[slugOf(name), id.slice(-6)].filter(Boolean).join("-")}/`;
}

/** What still shows that an organisation was removed once a restore or an erasure has taken its record. */
export function removalMarks({ id, name, city, website, formerNames }: Identity & { id: string }): string[] {
  const names = [name, ...(formerNames ?? [])].map(plainName);
  const places = [plainName(city ?? ""), ...(website ? [`//${plainSite(website)}`] : [])];
  return [id, ...names.flatMap((one) => places.map((place) => shortHash(one, place)))];
}

/** The profile that an organisation would get. */
export function firstProfile(ctx: Context, record: OrganisationRecord, by = makerOf(ctx.actor.kind)): Draftable {
  const shown = publicPart(record, ctx.settings.directory.fields);
  const page = { ...shown, sources: [], interviewPath: null, logo: null, updated: ctx.now().toISOString(), by };
  return { id: record.id, path: profilePath(record), revision: 0, page };
}

function listingOf(row: typeof listings.$inferSelect): Listing {
  return { ...row, page: profilePage.parse(row.page) };
}

export async function listingsOf(ctx: Context, some: { id: string }[]): Promise<Map<string, Listing>> {
  const ids = some.map(({ id }) => id);
  return new Map(
    (await ctx.store.all(listings, { where: among(listings.id, ids) })).map((row) => [row.id, listingOf(row)]),
  );
}

export async function findListing(ctx: Context, id: string): Promise<Listing | undefined> {
  const row = await ctx.store.one(listings, eq(listings.id, presentId(ctx, id)));
  return row && listingOf(row);
}

/** An organisation's record, and its profile as it stands or would be published. */
export async function profileOf(ctx: Context, id: string): Promise<(Draftable & { record: Organisation }) | Refusal> {
  const [record, listing] = await Promise.all([findOrganisation(ctx, id), findListing(ctx, id)]);
  if (refused(record)) return record;
  const stands: Draftable = listing ?? firstProfile(ctx, record);
  const [profile = stands] = await withReadablePaths(ctx, [stands]);
  return { ...profile, record };
}

/** Why this site can show no profile; undefined if it can. */
export async function directoryRefusal(ctx: Context): Promise<Refusal | undefined> {
  if (!ctx.settings.directory.enabled) return refusal("NO_DIRECTORY", "The directory is off. Set directory.enabled.");
  if ((await destinationOf(ctx)).kind !== "pages")
    return refusal("NO_DIRECTORY", "This site's target takes only articles. Profiles need the Pages target.");
}

export async function wasRemoved(ctx: Context, { id, path, page, state }: Draftable): Promise<boolean> {
  const marks = state === "listed" ? [id] : removalMarks({ ...page, id });
  const buried = [
    ctx.tombstones.has(TAKEDOWN, path),
    ...marks.map((mark) => ctx.tombstones.has(REMOVED_ORGANISATION, mark)),
  ];
  return (await Promise.all(buried)).includes(true) || state === "removed";
}

export function onlyIfAsRead({ store }: Context, { id, revision }: Pick<Draftable, "id" | "revision">): Write {
  const isThis = eq(listings.id, id);
  const asRead =
    revision === 0
      ? not(store.exists(listings, isThis))
      : store.exists(listings, and(isThis, eq(listings.revision, revision)));
  return onlyIf(asRead, "CHANGED", "The profile has changed meanwhile. Look at it again.");
}

/** Stores the next revision and hands it to the publisher, unless the profile has changed since it was read. */
export function queueProfile(ctx: Context, profile: Draftable, page: ProfilePage, change: Change): Write {
  const { id, path, revision } = profile;
  // The agent does not draft over a text that is there.
  const drafted = page.text !== null && { draftedAt: ctx.now(), draftNote: null };
  const set = { state: "listed", revision: revision + 1, page, logo: page.logo, ...drafted } as const;
  return [
    onlyIfAsRead(ctx, profile),
    voidSuggestions(ctx, id),
    ctx.store.insert(listings, { id, path, ...set }, { key: [listings.id], set }),
    queuePage(ctx, { ...PROFILE, path, subject: id, revision: set.revision, content: JSON.stringify(page) }, change),
  ];
}

/** Publishes a profile with these changes, if it may be public. */
export async function changeProfile(
  ctx: Context,
  profile: Draftable,
  changes: ProfileChanges,
  by = makerOf(ctx.actor.kind),
): Promise<Write | Refusal> {
  const given = Object.entries<unknown>(changes).filter(([, value]) => value !== undefined);
  const page = { ...profile.page, ...Object.fromEntries(given), updated: ctx.now().toISOString(), by };
  const isRemoved = (id: SQLiteColumn) =>
    ctx.store.exists(listings, and(eq(listings.id, id), eq(listings.state, "removed")));
  const mayBeRemoved = and(eq(organisations.id, profile.id), inDoubt(ctx, profile.id, isRemoved));
  const doubtful = profile.state !== "listed" && (await ctx.store.count(organisations, mayBeRemoved)) > 0;
  const no =
    (await directoryRefusal(ctx)) ??
    ((await wasRemoved(ctx, { ...profile, page })) ? REMOVED : doubtful ? IN_DOUBT : privacyRefusal(page));
  if (no) return no;
  const [placed = profile] = await withReadablePaths(ctx, [{ ...profile, page }]);
  return [
    onlyIfStored(ctx, profile),
    profile.revision === 0 && onlyIfPathsFree(ctx, [placed]),
    queueProfile(ctx, placed, page, newChange()),
  ];
}

/** An erasure or a merge may have taken the record. A profile that comes with a new record has none to look for. */
function onlyIfStored({ store }: Context, profile: Draftable): Write {
  const stored = store.exists(organisations, eq(organisations.id, profile.id));
  return "record" in profile && onlyIf(stored, "CHANGED", "The organisation is no longer there.");
}

/** The record's public part as a profile's changes. The pages that the agent drafted from do not back another text. */
export function asOnRecord(
  ctx: Context,
  record: OrganisationRecord,
  page: ProfilePage,
): Shown & Pick<ProfilePage, "sources"> {
  const shown = publicPart(record, ctx.settings.directory.fields, page);
  return { ...shown, sources: shown.text === page.text ? page.sources : [] };
}

/** Publishes an organisation's profile: the one it has, or else its first. `logo` is an image's id. */
export async function publishProfile(
  ctx: Context,
  organisationId: string,
  extras: { interviewPath?: string; logo?: string } = {},
): Promise<Write | Refusal> {
  const profile = await profileOf(ctx, organisationId);
  return refused(profile) ? profile : changeProfile(ctx, profile, extras);
}
