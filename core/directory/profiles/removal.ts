import { listings } from "../../../d1/schema/directory.ts";
import type { Page } from "../../../d1/schema/publish.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { HERO_WIDTHS } from "../../editorial/format/hero-sizes.ts";
import { imageKey } from "../../editorial/images/images.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { profilePage } from "../../publish/page-formats.ts";
import { makerOf } from "../../publish/plain-pages.ts";
import { type Change, newChange, type PageKind, queuePage, TAKEDOWN } from "../../publish/queue.ts";
import { voidSuggestions } from "../../suggestions/approval.ts";
import type { OrganisationRecord } from "../organisations/record.ts";
import {
  type Draftable,
  findListing,
  type Listing,
  listingsOf,
  PROFILE,
  profileOf,
  queueProfile,
  REMOVED_ORGANISATION,
  removalMarks,
} from "./publish.ts";

export function unlist(ctx: Context, profile: Draftable, state: "withdrawn" | "removed", change: Change): Write {
  const { id, path, page } = profile;
  const set = { state, revision: profile.revision + 1, logo: null };
  return [
    ctx.store.insert(listings, { id, path, page, ...set }, { key: [listings.id], set }),
    voidApproval(ctx, PROFILE, id),
    voidSuggestions(ctx, id),
    queuePage(ctx, { ...PROFILE, path, subject: id, revision: set.revision, content: null }, change),
  ];
}

/** The tombstones of a removal. They come first, so that whatever happens after them, no release holds the page again. */
export async function buryProfile(ctx: Context, record: OrganisationRecord, path: string): Promise<void> {
  const paths = [path, ...record.formerPaths.filter((former) => former.startsWith("/directory/"))];
  await Promise.all([
    ...paths.map((one) => ctx.tombstones.add(TAKEDOWN, one)),
    ...removalMarks(record).map((mark) => ctx.tombstones.add(REMOVED_ORGANISATION, mark)),
  ]);
}

/** Removes a profile for good. The record stays, so that an import or a proposal finds it and does not list it anew. */
export async function removeProfile(ctx: Context, id: string): Promise<Refusal | undefined> {
  const profile = await profileOf(ctx, id);
  if (refused(profile)) return profile;
  await buryProfile(ctx, profile.record, profile.path);
  return ctx.commit(unlist(ctx, profile, "removed", newChange(true)));
}

/** A profile that was merged into another has no listing, and so stays a redirect. */
const listingsBehind = (ctx: Context, versions: Page[]): Promise<Map<string, Listing>> =>
  listingsOf(
    ctx,
    versions.map(({ subject }) => ({ id: subject })),
  );

export const profilePages: PageKind = {
  ...PROFILE,
  optional: (ctx) => !ctx.settings.directory.enabled,
  wentLive: () => undefined,
  async restore(ctx, versions, change) {
    const listed = await listingsBehind(ctx, versions);
    const restoring = versions.map(async ({ subject, content }) => {
      const listing = listed.get(subject);
      if (!listing || listing.state === "removed" || !content) return undefined;
      const { formerPaths } = listing.page;
      const page = { ...profilePage.parse(JSON.parse(content)), formerPaths, updated: ctx.now().toISOString() };
      // A logo's files go when its interview is withdrawn.
      const logo = page.logo && (await ctx.files.has(imageKey(page.logo, HERO_WIDTHS[0]))) ? page.logo : null;
      return queueProfile(ctx, listing, { ...page, logo, by: makerOf(ctx.actor.kind) }, change);
    });
    return Promise.all(restoring);
  },
  withdraw: async (ctx, versions, change) =>
    [...(await listingsBehind(ctx, versions)).values()].map(
      (listing) => listing.state === "listed" && unlist(ctx, listing, "withdrawn", change),
    ),
  async takeDown(ctx, id) {
    const listing = await findListing(ctx, id);
    return listing && listing.state !== "removed" && removeProfile(ctx, id);
  },
};
