import { and, eq } from "drizzle-orm";
import { contacts, listings } from "../../../d1/schema/directory.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { pages } from "../../../d1/schema/publish.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { type Refusal, refused } from "../../desk/refusal.ts";
import { HERO_WIDTHS } from "../../editorial/format/hero-sizes.ts";
import { imageKey } from "../../editorial/images/images.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { profilePage } from "../../publish/page-formats.ts";
import { makerOf } from "../../publish/plain-pages.ts";
import { type Change, newChange, type PageKind, queuePage, TAKEDOWN } from "../../publish/queue.ts";
import { contactIdOf } from "../contacts.ts";
import type { Holding } from "../privacy.ts";
import { type Draftable, findListing, PROFILE, profileOf, queueProfile } from "./publish.ts";

function unlist(desk: Desk, profile: Draftable, state: "withdrawn" | "removed", change: Change): Write {
  const { id, path, page } = profile;
  const set = { state, revision: profile.revision + 1, logo: null };
  return [
    desk.store.insert(listings, { id, path, page, ...set }, { key: [listings.id], set }),
    voidApproval(desk, PROFILE, id),
    queuePage(desk, { ...PROFILE, path, subject: id, revision: set.revision, content: null }, change),
  ];
}

/** Removes a profile for good. The tombstone comes first, so that whatever happens after it, no release holds the page again. */
export async function removeProfile(desk: Desk, id: string): Promise<Refusal | undefined> {
  const profile = await profileOf(desk, id);
  if (refused(profile)) return profile;
  await desk.tombstones.add(TAKEDOWN, profile.path);
  return desk.commit(unlist(desk, profile, "removed", newChange(true)));
}

export const profilePages: PageKind = {
  ...PROFILE,
  optional: (desk) => !desk.settings.directory.enabled,
  wentLive: () => undefined,
  async restore(desk, { subject, content }, change) {
    const listing = await findListing(desk, subject);
    if (!listing || listing.state === "removed" || !content) return undefined;
    const page = { ...profilePage.parse(JSON.parse(content)), updated: desk.now().toISOString() };
    // A logo's files go when its interview is withdrawn.
    const logo = page.logo && (await desk.files.has(imageKey(page.logo, HERO_WIDTHS[0]))) ? page.logo : null;
    return queueProfile(desk, listing, { ...page, logo, by: makerOf(desk.actor.kind) }, change);
  },
  async withdraw(desk, { subject }, change) {
    const listing = await findListing(desk, subject);
    return listing?.state === "listed" && unlist(desk, listing, "withdrawn", change);
  },
  async takeDown(desk, id) {
    const listing = await findListing(desk, id);
    return listing && listing.state !== "removed" && removeProfile(desk, id);
  },
};

/** A firm of one is erased with its person, and so is every version of its profile. */
export async function profileHolding(desk: Desk, address: string): Promise<Holding> {
  const { store } = desk;
  const contact = await store.one(contacts, eq(contacts.id, contactIdOf(desk, address)));
  const listing = contact && (await findListing(desk, contact.organisationId));
  if (!listing) return { records: {}, subjects: [], files: [], erase: undefined };
  const { id, path, page, revision } = listing;
  const alone = (await store.count(contacts, eq(contacts.organisationId, id))) === 1;
  return {
    records: { publicProfile: page },
    subjects: alone ? [id] : [],
    files: [],
    erase: alone && [
      store.delete(listings, eq(listings.id, id)),
      store.delete(approvals, and(eq(approvals.kind, PROFILE.kind), eq(approvals.subject, id))),
      store.update(pages, { content: null }, eq(pages.path, path)),
      queuePage(desk, { ...PROFILE, path, subject: id, revision, content: null }, newChange(true)),
    ],
  };
}
