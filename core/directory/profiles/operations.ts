import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { listings, organisations } from "../../../d1/schema/directory.ts";
import type { Context } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { publicUrlOf } from "../../publish/inventory.ts";
import { profilePage } from "../../publish/page-formats.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { leaveToPerson } from "../../suggestions/approval.ts";
import { inDoubt } from "../organisations/duplicates.ts";
import { checkedChanges } from "../organisations/edit.ts";
import { editableDetails, edited, findOrganisation, presentDetails } from "../organisations/record.ts";
import { upgradeRefusal } from "../organisations/upgrade.ts";
import { hasWords } from "../search.ts";
import { chooseToPublish, listingSweep, mayDiffer, namedAfterContact, unlisted } from "./bulk.ts";
import { PROFILE_WRITER } from "./drafter.ts";
import { addProfile, newProfile, newProfileFields } from "./new-profile.ts";
import { asOnRecord, changeProfile, directoryRefusal, findListing, listingsOf, profileOf } from "./publish.ts";
import { removeProfile } from "./removal.ts";
import { reviseProfile } from "./review.ts";
import { differencesBetween, privacyRefusal, unpublished, withEdit } from "./revision.ts";
import { profileChange, profileUnlisting, withdrawProfile } from "./suggestions.ts";

export const anOrganisation = anId.describe("The organisation's id, as profile_list gives it");
export const NOTHING_TO_CHANGE = refusal("INVALID_INPUT", "Give a field to change, such as description.");

export const profileState = z.enum(["unlisted", ...listings.state.enumValues]);
const draftNote = z.string().nullable();

export const listProfiles = operation({
  name: "profile_list",
  summary: "List the organisations, each with the state of its public profile.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    find: z.string().max(200).optional().describe("Words of a name, a former name or a city"),
    changed: z.boolean().default(false).describe("Only those whose record differs from their profile"),
    ...paging,
  }),
  output: pageOf(
    z.object({
      id: z.string(),
      name: z.string(),
      city: z.string().nullable(),
      state: profileState,
      full: z.boolean(),
      draftNote,
      unpublished: z.array(z.string()).describe("The fields in which the record differs from the profile"),
    }),
  ),
  async run(ctx, { find = "", changed, ...page }) {
    const found = hasWords(find, organisations.name, organisations.formerNames, organisations.city);
    const { items, next } = await ctx.store.page(organisations, page, and(found, changed ? mayDiffer(ctx) : undefined));
    const listed = await listingsOf(ctx, items);
    const all = items.map((record) => {
      const { state = "unlisted", draftNote = null, page } = listed.get(record.id) ?? {};
      const differences = page && state === "listed" ? unpublished(record, page, ctx.settings.directory.fields) : [];
      const full = Boolean((page ?? record).text);
      return { ...record, state, draftNote, full, unpublished: differences.map(({ field }) => field) } as const;
    });
    return { next, items: all.filter((one) => !changed || one.unpublished.length > 0) };
  },
});

export const showProfile = operation({
  name: "profile_show",
  summary: "Show an organisation's profile as it is published, or as it would be.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anOrganisation }),
  output: profilePage.extend({ id: z.string(), url: z.string(), state: profileState, draftNote }),
  async run(ctx, input) {
    const profile = await profileOf(ctx, input.id);
    if (refused(profile)) return profile;
    const { id, state = "unlisted", page, path } = profile;
    const { draftNote = null } = (await findListing(ctx, id)) ?? {};
    return { ...page, id, state, draftNote, url: await publicUrlOf(ctx, path) } as const;
  },
});

async function publishOne(ctx: Context, id: string): Promise<{ message: string } | Refusal> {
  const profile = await profileOf(ctx, id);
  if (refused(profile)) return profile;
  const writes = await changeProfile(ctx, profile, asOnRecord(ctx, profile.record, profile.page));
  return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message: "It is on its way to the site." });
}

async function publishMany(ctx: Context, changes: boolean): Promise<{ message: string } | Refusal> {
  const [personal, doubtful] = [namedAfterContact(ctx), inDoubt(ctx, organisations.id)];
  const fresh = and(unlisted(ctx), not(personal), not(doubtful));
  const { chosen, passedOver, writes } = await chooseToPublish(ctx, changes ? mayDiffer(ctx) : fresh);
  const people = await ctx.store.count(organisations, and(unlisted(ctx), personal));
  const doubles = await ctx.store.count(organisations, and(unlisted(ctx), not(personal), doubtful));
  const no = await ctx.commit(writes);
  if (no) return no;
  await listingSweep.advance(ctx);
  const held = [
    people > 0 &&
      `Not listed, since they are named after their contact: ${people}. Publish each that is meant to be public.`,
    doubles > 0 && `Not listed, since they may be duplicates: ${doubles}. Merge them or keep them apart.`,
    passedOver > 0 && `Not listed, since they were removed or their name holds an address or a number: ${passedOver}.`,
  ];
  const sent = `Profiles on their way to the site: ${chosen}. Mail addresses and telephone numbers are left out.`;
  return { message: [sent, ...(changes ? [] : held)].filter(Boolean).join(" ") };
}

export const publishProfiles = operation({
  name: "profile_publish",
  summary:
    "Publish the record of one organisation as its profile, or of all that have none, or of all that have changed.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "directory",
  overwrites: async () => ({ inWords: "The record that would be published is no longer as you saw it." }),
  input: z.object({
    id: anOrganisation.optional(),
    changes: z.boolean().default(false).describe("Without an id: update the published profiles, and add none"),
  }),
  output: said,
  run: async (ctx, { id, changes }) =>
    (await directoryRefusal(ctx)) ??
    (await upgradeRefusal(ctx)) ??
    (id ? publishOne(ctx, id) : publishMany(ctx, changes)),
});

export const editProfile = operation({
  name: "profile_edit",
  summary: "Change an organisation's record, and publish those changes. A token's change waits for a person.",
  callers: ["operator"],
  role: "editor",
  overwrites: (ctx, { id }) => presentDetails(ctx, id),
  input: z.object({ id: anOrganisation, ...editableDetails.shape }),
  output: said,
  async run(ctx, { id, ...given }) {
    const profile = await profileOf(ctx, id);
    if (refused(profile)) return profile;
    if (Object.keys(given).length === 0) return NOTHING_TO_CHANGE;
    const changes = checkedChanges(ctx, profile.record, given);
    if (refused(changes)) return changes;
    const declared = ctx.settings.directory.fields;
    const shown = withEdit(profile.page, edited(profile.record, changes), changes, declared);
    if (ctx.actor.kind !== "person") {
      return privacyRefusal(shown) ?? leaveToPerson(ctx, profileChange, { id: profile.id, ...changes });
    }
    const writes = await reviseProfile(ctx, { id, by: "person", changes });
    if (refused(writes)) return writes;
    const stays = profile.state === "listed" && differencesBetween(profile.page, shown, declared).length === 0;
    const message = stays ? "Saved. Nothing that the site shows has changed." : "Saved. It is on its way to the site.";
    return (await ctx.commit(writes)) ?? { message };
  },
});

export const addListing = operation({
  name: newProfile.operation,
  summary: "Add an organisation and publish its profile. From a token this waits for a person.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: newProfileFields,
  output: said,
  async run(ctx, input) {
    if (ctx.actor.kind !== "person") return leaveToPerson(ctx, newProfile, input);
    const added = await addProfile(ctx, input);
    return refused(added) ? added : ((await ctx.commit(added.writes)) ?? { message: "It is on its way to the site." });
  },
});

export const unlistProfile = operation({
  name: profileUnlisting.operation,
  summary: "Take a profile off the site and keep its record. profile_publish brings it back.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anOrganisation }),
  output: said,
  async run(ctx, { id }) {
    const writes = await withdrawProfile(ctx, id);
    const message = "It leaves the site with the next release. Publish it to bring it back.";
    return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message });
  },
});

export const draftProfile = operation({
  name: "profile_draft",
  summary: "Have the agent draft a published profile anew from the organisation's own site, within the day's limit.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anOrganisation }),
  output: said,
  async run(ctx, { id }) {
    const listing = await findListing(ctx, id);
    if (listing?.state !== "listed") return notFound("published profile", id);
    if (!listing.page.website)
      return refusal("NO_WEBSITE", "It has no website to draft from. Edit the profile to add one.");
    const no = await ctx.commit(
      ctx.store.update(listings, { draftedAt: null, draftNote: null }, eq(listings.id, listing.id)),
      queueRun(ctx, PROFILE_WRITER, newId(listing.id), { subject: listing.id }),
    );
    return no ?? { message: "It is being drafted." };
  },
});

export const takeDownProfile = operation({
  name: "profile_remove",
  summary:
    "Remove a profile for good, with its search entry. This goes out despite the kill switch, and no rollback undoes it.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id }) {
    const record = await findOrganisation(ctx, id);
    if (refused(record)) return record;
    return [
      `The profile of ${record.name} and its search entry leave the site, even with the kill switch pulled.`,
      "It can never be listed again: not by a rollback, an import or a proposal.",
    ];
  },
  input: z.object({ id: anOrganisation }),
  output: said,
  run: async (ctx, { id }) => (await removeProfile(ctx, id)) ?? { message: "The takedown is on its way." },
});
