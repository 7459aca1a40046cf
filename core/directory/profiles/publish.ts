import { and, eq, not } from "drizzle-orm";
import { listings, type Organisation, organisations } from "../../../d1/schema/directory.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { type ProfilePage, profilePage } from "../../publish/page-formats.ts";
import { makerOf } from "../../publish/plain-pages.ts";
import { type Change, newChange, queuePage, TAKEDOWN } from "../../publish/queue.ts";
import { destinationOf } from "../../publish/targets/destination.ts";
import { privateDetailIn } from "./private-details.ts";

/** The name of profiles as a kind of page. */
export const PROFILE = { kind: "profile" };
/** The image that a listed organisation may put on its own site. */
export const badgePath = "/badge.svg";

export type Listing = typeof listings.$inferSelect & { page: ProfilePage };
type ProfileChanges = Partial<Omit<ProfilePage, "updated" | "by">>;
/** An organisation's profile as it stands, or as it would be published. Revision 0 is not stored yet. */
export type Draftable = Pick<Listing, "id" | "path" | "revision" | "page">;

const REMOVED = refusal("TAKEN_DOWN", "This profile was removed on request, and cannot be published again.");

/** It stays the same when the profile is edited, so that links and badges keep working. */
export function profilePath({ id, name }: Pick<Organisation, "id" | "name">): string {
  const plain = name.toLowerCase().replaceAll("ß", "ss").normalize("NFKD").replace(/\p{M}/gu, "");
  const words = plain.slice(0, 60).match(/[a-z0-9]+/g) ?? [];
  return `/directory/${[...words, id.slice(-6)].join("-")}/`;
}

/** What an import says of an organisation, less any field that holds a mail address or a telephone number. */
export function basicProfile(
  ctx: Context,
  organisation: Omit<Organisation, "seq" | "ownerId" | "listAt">,
  by = makerOf(ctx.actor.kind),
): Draftable {
  const open = (text: string | null) => (text && !privateDetailIn(text) ? text : null);
  const page = {
    name: organisation.name,
    website: profilePage.shape.website.safeParse(open(organisation.website)).data ?? null,
    category: open(organisation.category),
    city: open(organisation.city),
    description: open(organisation.description),
    text: null,
    sources: [],
    interviewPath: null,
    logo: null,
    updated: ctx.now().toISOString(),
    by,
  };
  return { id: organisation.id, path: profilePath(organisation), revision: 0, page };
}

export async function findListing(ctx: Context, id: string): Promise<Listing | undefined> {
  const row = await ctx.store.one(listings, eq(listings.id, id));
  return row && { ...row, page: profilePage.parse(row.page) };
}

export async function profileOf(ctx: Context, id: string): Promise<Draftable | Refusal> {
  const listing = await findListing(ctx, id);
  if (listing) return listing;
  const organisation = await ctx.store.one(organisations, eq(organisations.id, id));
  return organisation ? basicProfile(ctx, organisation) : notFound("organisation", id);
}

/** Why this site can show no profile; undefined if it can. */
export async function directoryRefusal(ctx: Context): Promise<Refusal | undefined> {
  if (!ctx.settings.directory.enabled) return refusal("NO_DIRECTORY", "The directory is off. Set directory.enabled.");
  if ((await destinationOf(ctx)).kind !== "pages")
    return refusal("NO_DIRECTORY", "This site's target takes only articles. Profiles need the Pages target.");
}

export function privacyRefusal({
  name,
  website,
  category,
  city,
  description,
  text,
}: ProfileChanges): Refusal | undefined {
  const found = privateDetailIn([name, website, category, city, description, text].join("\n"));
  if (found)
    return refusal("PRIVATE_DETAIL", `A profile shows no mail address or telephone number. Take out ${found}.`);
}

/** Stores the next revision and hands it to the publisher, unless the profile has changed since it was read. */
export function queueProfile(
  ctx: Context,
  { id, path, revision }: Draftable,
  page: ProfilePage,
  change: Change,
): Write {
  const isThis = eq(listings.id, id);
  const asRead =
    revision === 0
      ? not(ctx.store.exists(listings, isThis))
      : ctx.store.exists(listings, and(isThis, eq(listings.revision, revision)));
  const set = { state: "listed", revision: revision + 1, page, logo: page.logo } as const;
  return [
    onlyIf(asRead, "CHANGED", "The profile has changed meanwhile. Look at it again."),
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
  const no =
    (await directoryRefusal(ctx)) ??
    ((await ctx.tombstones.has(TAKEDOWN, profile.path)) ? REMOVED : privacyRefusal(page));
  return no ?? queueProfile(ctx, profile, page, newChange());
}

/** Publishes an organisation's profile: the one it has, or else a basic one. `logo` is an image's id. */
export async function publishProfile(
  ctx: Context,
  organisationId: string,
  extras: { interviewPath?: string; logo?: string } = {},
): Promise<Write | Refusal> {
  const profile = await profileOf(ctx, organisationId);
  return refused(profile) ? profile : changeProfile(ctx, profile, extras);
}
