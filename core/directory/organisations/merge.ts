import { and, eq, inArray, isNotNull, sql } from "drizzle-orm";
import {
  contacts,
  listings,
  type Organisation,
  organisationKeys,
  organisations,
  possibleDuplicates,
} from "../../../d1/schema/directory.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { backlinks, interviews, mentions } from "../../../d1/schema/interviews.ts";
import { proposals } from "../../../d1/schema/proposals.ts";
import { type Context, type Write } from "../../base/context.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { makerOf } from "../../publish/plain-pages.ts";
import { newChange, queuePage } from "../../publish/queue.ts";
import { voidSuggestions } from "../../suggestions/approval.ts";
import { findListing, type Listing, onlyIfAsRead, PROFILE, queueProfile } from "../profiles/publish.ts";
import { buryProfile, unlist } from "../profiles/removal.ts";
import { askAbout, keepApart, type Pair, pairsWith } from "./duplicates.ts";
import {
  correctionOf,
  DETAILS,
  formerNamesBeside,
  type OrganisationRecord,
  onlyIfUnchanged,
  saveOrganisation,
  union,
} from "./record.ts";

/** One record of two. Where both have a value, that of `kept` counts, and an import does not bring the other back. */
export function combined(kept: OrganisationRecord, other: OrganisationRecord): OrganisationRecord {
  const next = { ...kept, fields: { ...other.fields, ...kept.fields } };
  for (const field of DETAILS) Object.assign(next, { [field]: kept[field] ?? other[field] });
  const notesOf = (record: OrganisationRecord) => [
    ...DETAILS.flatMap((field) => (record[field] === null ? [] : correctionOf(field, record[field]))),
    ...Object.entries(record.fields).map(([name, value]) => correctionOf(`fields.${name}`, value)),
  ];
  const present = notesOf(next);
  return {
    ...next,
    formerNames: formerNamesBeside(kept.name, [...kept.formerNames, ...other.formerNames, other.name]),
    formerPaths: union(kept.formerPaths, other.formerPaths),
    corrected: union(
      kept.corrected,
      [...other.corrected, ...notesOf(other)].filter((note) => !present.includes(note)),
    ),
  };
}

/** Deletes the organisation `from`. All that referred to it, and its id, lead to `to` from then on. */
export function absorb({ store }: Context, from: string, to: string): Write {
  const named = (id: string, where?: ReturnType<typeof and>) =>
    store.select(mentions, mentions.articleId, and(eq(mentions.organisationId, id), where));
  const mentionedTwice = (id: string, articles: ReturnType<typeof named>) =>
    store.delete(mentions, and(eq(mentions.organisationId, id), inArray(mentions.articleId, articles)));
  const watched = (id: string, where?: ReturnType<typeof and>) =>
    store.exists(backlinks, and(eq(backlinks.id, id), where));
  const { key, organisationId } = organisationKeys;
  const held = store.select(organisationKeys, key, eq(organisationId, to));
  return [
    // Of two rows for one thing, that stays which says that they were told, or that a link was found.
    mentionedTwice(to, named(from, sql`${mentions.tellAt} is null`)),
    mentionedTwice(from, named(to)),
    store.delete(backlinks, and(eq(backlinks.id, to), watched(from, isNotNull(backlinks.foundAt)))),
    store.delete(backlinks, and(eq(backlinks.id, from), watched(to))),
    store.update(backlinks, { id: to, organisationId: to }, eq(backlinks.id, from)),
    store.update(mentions, { organisationId: to }, eq(mentions.organisationId, from)),
    store.update(contacts, { organisationId: to }, eq(contacts.organisationId, from)),
    store.update(interviews, { organisationId: to }, eq(interviews.organisationId, from)),
    store.delete(organisationKeys, and(eq(organisationId, from), inArray(key, held))),
    store.update(organisationKeys, { organisationId: to }, eq(organisationId, from)),
    store.insert(organisationKeys, { key: from, organisationId: to }),
    store.delete(possibleDuplicates, pairsWith(from)),
    store.delete(organisations, eq(organisations.id, from)),
  ];
}

/** The questions about `from`, and their answers, as they stand for `to`. */
async function inheritQuestions(ctx: Context, from: string, to: string): Promise<Write> {
  const rows = await ctx.store.all(possibleDuplicates, { where: pairsWith(from) });
  const pairs = (apart: boolean) =>
    rows
      .filter((row) => row.apart === apart)
      .map(({ first, second }): Pair => [to, first === from ? second : first])
      .filter(([, other]) => other !== to);
  return [askAbout(ctx, pairs(false)), keepApart(ctx, pairs(true))];
}

/** Only what has been public is published: the page of `kept`, with what it lacks from the other. */
function joinProfiles(ctx: Context, stays: Listing, goes: Listing, keptId: string): Write {
  const [kept, other] = stays.id === keptId ? [stays.page, goes.page] : [goes.page, stays.page];
  const stated = Object.entries(kept).filter(([, value]) => value !== null);
  const page = {
    ...other,
    ...Object.fromEntries(stated),
    sources: kept.text === null ? other.sources : kept.sources,
    fields: { ...other.fields, ...kept.fields },
    formerPaths: union(kept.formerPaths, other.formerPaths, [goes.path]),
    updated: ctx.now().toISOString(),
    by: makerOf(ctx.actor.kind),
  };
  const change = newChange();
  const { id, path, revision } = goes;
  return [
    queuePage(ctx, { ...PROFILE, path, subject: id, revision: revision + 1, content: null }, change),
    queueProfile(ctx, stays, page, change),
    goes.draftedAt !== null && ctx.store.update(listings, { draftedAt: goes.draftedAt }, eq(listings.id, stays.id)),
  ];
}

const PRECEDENCE = { listed: 0, removed: 1, withdrawn: 2, unlisted: 3 };

/**
 * Makes one organisation of two, with the details of `kept`. The older profile keeps its id and address, and the other's
 * redirects there. If either was removed for good, the whole is.
 */
export async function mergeOrganisations(
  ctx: Context,
  kept: Organisation,
  other: Organisation,
): Promise<{ id: string; removed: boolean; writes: Write }> {
  const sideOf = async (row: Organisation) => ({ row, listing: await findListing(ctx, row.id) });
  const [a, b] = await Promise.all([sideOf(kept), sideOf(other)]);
  const order = PRECEDENCE[a.listing?.state ?? "unlisted"] - PRECEDENCE[b.listing?.state ?? "unlisted"];
  const [stays, goes] = (order || (a.listing?.seq ?? 0) - (b.listing?.seq ?? 0)) <= 0 ? [a, b] : [b, a];
  const [to, from] = [stays.row.id, goes.row.id];
  const both = combined(kept, other);
  const formerPaths = union(both.formerPaths, goes.listing ? [goes.listing.path] : []);
  const record = { ...both, id: to, version: stays.row.version, addedAt: stays.row.addedAt, formerPaths };
  const removed = [stays, goes].some(({ listing }) => listing?.state === "removed");
  if (removed && stays.listing) await buryProfile(ctx, record, stays.listing.path);

  const { store } = ctx;
  const onSite =
    stays.listing?.state === "listed" &&
    goes.listing &&
    (removed
      ? unlist(ctx, stays.listing, "removed", newChange(true))
      : goes.listing.state === "listed" && joinProfiles(ctx, stays.listing, goes.listing, kept.id));
  const writes = [
    onlyIfUnchanged(ctx, [kept, other]),
    [stays, goes].map(({ row, listing }) => onlyIfAsRead(ctx, { id: row.id, revision: listing?.revision ?? 0 })),
    await inheritQuestions(ctx, from, to),
    voidApproval(ctx, PROFILE, from),
    voidSuggestions(ctx, from),
    store.update(approvals, { subject: to }, and(eq(approvals.kind, PROFILE.kind), eq(approvals.subject, from))),
    store.update(proposals, { subject: to }, eq(proposals.subject, from)),
    store.delete(listings, eq(listings.id, from)),
    absorb(ctx, from, to),
    saveOrganisation(ctx, record),
    onSite,
  ];
  return { id: to, removed, writes };
}
