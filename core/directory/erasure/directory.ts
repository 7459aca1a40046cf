import { and, eq, inArray, isNotNull, lte, ne, or } from "drizzle-orm";
import {
  contacts,
  listings,
  organisationKeys,
  organisations,
  possibleDuplicates,
} from "../../../d1/schema/directory.ts";
import { approvals, trash } from "../../../d1/schema/governance.ts";
import { backlinks, mentions } from "../../../d1/schema/interviews.ts";
import { visits } from "../../../d1/schema/playbooks.ts";
import { proposals } from "../../../d1/schema/proposals.ts";
import { pages } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import type { Sweep } from "../../base/parts.ts";
import { HERO_WIDTHS } from "../../editorial/format/hero-sizes.ts";
import { imageKey } from "../../editorial/images/images.ts";
import { newChange, queuePage } from "../../publish/queue.ts";
import { deleteSpentReleaseFiles } from "../../publish/release-files.ts";
import { contactIdOf, profilesOf } from "../contacts.ts";
import { type Holding, purge } from "../privacy.ts";
import { findListing, listingsOf, PROFILE, REMOVED_ORGANISATION, removalMarks } from "../profiles/publish.ts";
import type { Person } from "./person.ts";

const PURGE_BATCH = 100;

/** An organisation's id, and those of all that were merged into it. */
export async function idsOfOrganisation(ctx: Context, id: string): Promise<string[]> {
  const keys = await ctx.store.all(organisationKeys, { where: eq(organisationKeys.organisationId, id) });
  return [id, ...keys.map(({ key }) => key).filter((key) => key.startsWith("org_"))];
}

/** Their contact. A firm of one is personal data too, and `organisationLeftovers` erases it. */
export async function contactHolding(ctx: Context, person: Person): Promise<Holding> {
  const { store } = ctx;
  const id = contactIdOf(ctx, person.address);
  const [contact] = await profilesOf(ctx, await store.all(contacts, { where: eq(contacts.id, id) }));
  const suggested = store.delete(approvals, eq(approvals.subject, id));
  if (!contact) return { records: { contact: null }, subjects: [id], erase: suggested };
  const { organisationId } = contact;
  const [listing, people, ids] = await Promise.all([
    findListing(ctx, organisationId),
    store.count(contacts, eq(contacts.organisationId, organisationId)),
    idsOfOrganisation(ctx, organisationId),
  ]);
  const isPersonal = people === 1 && person.isIn(contact.name);
  return {
    records: { contact, ...(listing && { publicProfile: listing.page }) },
    subjects: [id, ...(people === 1 ? ids : [])],
    removed: { contacts: 1 },
    erase: [
      store.delete(contacts, eq(contacts.id, id)),
      store.delete(visits, eq(visits.subject, id)),
      suggested,
      store.delete(trash, and(eq(trash.kind, "contact"), eq(trash.id, id))),
    ],
    // A row with their name and no address must not put them on the site again.
    async scrub() {
      const marks = isPersonal ? removalMarks({ ...contact, id: organisationId }) : [];
      for (const mark of marks) await ctx.tombstones.add(REMOVED_ORGANISATION, mark);
      return undefined;
    },
  };
}

/** The organisations among these that have no other contact, with every version of their profiles. */
export async function organisationLeftovers(ctx: Context, subjects: string[], contactId = ""): Promise<Holding> {
  const { store } = ctx;
  const wanted = subjects.filter((id) => id.startsWith("org_"));
  const others = and(among(contacts.organisationId, wanted), ne(contacts.id, contactId));
  const inUse = await store.pick(
    contacts,
    { id: contacts.organisationId },
    { where: others, groupBy: [contacts.organisationId] },
  );
  const ids = wanted.filter((id) => !inUse.some((one) => one.id === id));
  if (ids.length === 0) return {};
  const theirs = and(eq(pages.kind, PROFILE.kind), among(pages.subject, ids));
  const [found, listed, open] = await Promise.all([
    store.count(organisations, among(organisations.id, ids)),
    listingsOf(
      ctx,
      ids.map((id) => ({ id })),
    ),
    store.all(pages, { where: and(theirs, ne(pages.state, "retired")) }),
  ]);
  const toTakeDown = [...new Map(open.map((page) => [page.path, page])).values()].filter(
    ({ path }) => !open.some((page) => page.path === path && page.takedown),
  );
  const change = newChange(true);
  const isClosed = and(among(proposals.subject, ids), among(proposals.state, ["done", "refused"]));
  const proposed = store.select(proposals, proposals.id, isClosed);
  return {
    removed: { organisations: found, profiles: listed.size },
    files: [...listed.values()].flatMap(({ page: { logo } }) =>
      logo ? HERO_WIDTHS.map((width) => imageKey(logo, width)) : [],
    ),
    remains:
      open.length > 0
        ? [{ what: "their profile, until its takedown has gone out", state: "waits", page: "releases", covers: ids }]
        : [],
    erase: [
      store.delete(organisations, among(organisations.id, ids)),
      store.delete(organisationKeys, among(organisationKeys.organisationId, ids)),
      store.delete(possibleDuplicates, or(among(possibleDuplicates.first, ids), among(possibleDuplicates.second, ids))),
      store.delete(listings, among(listings.id, ids)),
      store.delete(mentions, among(mentions.organisationId, ids)),
      store.delete(visits, among(visits.subject, ids)),
      store.delete(backlinks, among(backlinks.id, ids)),
      store.delete(approvals, or(among(approvals.subject, ids), inArray(approvals.subject, proposed))),
      store.update(proposals, { purgeAt: ctx.now(), text: "", url: null, reason: null }, isClosed),
      store.update(pages, { content: null }, and(theirs, isNotNull(pages.content))),
      toTakeDown.map(({ path, subject, revision }) =>
        queuePage(ctx, { ...PROFILE, path, subject, revision, content: null }, change),
      ),
      open.length === 0 && store.update(pages, { path: "/directory/erased/" }, theirs),
    ],
  };
}

/** Old snapshots of the site may hold their profile or their interview. */
export async function releaseLeftovers(ctx: Context): Promise<Holding> {
  return { scrub: () => deleteSpentReleaseFiles(ctx) };
}

/** Ends the retention of the transcripts in which outreach was written. */
export const contactRetention: Sweep = {
  due: contacts.purgeAt,
  async advance(ctx) {
    const where = lte(contacts.purgeAt, ctx.now());
    const ids = (await ctx.store.all(contacts, { where, limit: PURGE_BATCH })).map(({ id }) => id);
    await ctx.commit(await purge(ctx, ids), ctx.store.update(contacts, { purgeAt: null }, among(contacts.id, ids)));
  },
};
