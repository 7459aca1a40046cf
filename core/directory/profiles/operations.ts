import { and, eq, not, sql } from "drizzle-orm";
import { z } from "zod";
import { listings, organisations } from "../../../d1/schema/directory.ts";
import { among } from "../../../d1/store.ts";
import { newId } from "../../base/ids.ts";
import { cockpitUrl, notFound, operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { profilePage } from "../../publish/page-formats.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { listingSweep, namedAfterContact, unlisted } from "./bulk.ts";
import { PROFILE_WRITER } from "./drafter.ts";
import { directoryRefusal, findListing, privacyRefusal, profileOf, publishProfile } from "./publish.ts";
import { removeProfile } from "./removal.ts";
import { profileFields, proposeRevision, reviseProfile } from "./review.ts";

const anOrganisation = anId.describe("The organisation's id, as profile_list gives it");
const state = z.enum(["unlisted", ...listings.state.enumValues]);
const draftNote = z.string().nullable();

export const listProfiles = operation({
  name: "profile_list",
  summary: "List the organisations, each with the state of its public profile.",
  callers: ["operator"],
  reads: true,
  input: z.object({ find: z.string().max(200).optional().describe("Part of a name"), ...paging }),
  output: pageOf(
    z.object({ id: z.string(), name: z.string(), city: z.string().nullable(), state, full: z.boolean(), draftNote }),
  ),
  async run(ctx, { find, ...page }) {
    const found = find ? sql`instr(lower(${organisations.name}), lower(${find}))` : undefined;
    const { items, next } = await ctx.store.page(organisations, page, found);
    const listed = await ctx.store.all(listings, {
      where: among(
        listings.id,
        items.map(({ id }) => id),
      ),
    });
    return {
      next,
      items: items.map((organisation) => {
        const { state = "unlisted", draftNote = null, page } = listed.find(({ id }) => id === organisation.id) ?? {};
        const shown = profilePage.safeParse(page).data;
        return { ...organisation, ...shown, state, draftNote, full: Boolean(shown?.text) } as const;
      }),
    };
  },
});

export const showProfile = operation({
  name: "profile_show",
  summary: "Show an organisation's profile as it is published, or as it would be.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anOrganisation }),
  output: profilePage.extend({ id: z.string(), url: z.string(), state, draftNote }),
  async run(ctx, { id }) {
    const profile = await profileOf(ctx, id);
    if (refused(profile)) return profile;
    const { state = "unlisted", draftNote = null } = (await findListing(ctx, id)) ?? {};
    return { ...profile.page, id, state, draftNote, url: (await siteUrlOf(ctx)) + profile.path } as const;
  },
});

export const publishProfiles = operation({
  name: "profile_publish",
  summary:
    "Publish a basic profile of one organisation, or of all that have none: name, website, category, place, description.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "directory",
  input: z.object({ id: anOrganisation.optional() }),
  output: said,
  async run(ctx, { id }) {
    if (id) {
      const writes = await publishProfile(ctx, id);
      return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message: "It is on its way to the site." });
    }
    const chosen = and(unlisted(ctx), not(namedAfterContact(ctx)));
    const count = await ctx.store.count(organisations, chosen);
    const people = await ctx.store.count(organisations, and(unlisted(ctx), namedAfterContact(ctx)));
    const no =
      (await directoryRefusal(ctx)) ??
      (await ctx.commit(ctx.store.update(organisations, { listAt: ctx.now() }, chosen)));
    if (no) return no;
    await listingSweep.advance(ctx);
    const sent = `Profiles on their way to the site: ${count}. Mail addresses and telephone numbers are left out.`;
    const held = `Not listed, since they are named after their contact: ${people}. Publish each that is meant to be public.`;
    return { message: people > 0 ? `${sent} ${held}` : sent };
  },
});

export const editProfile = operation({
  name: "profile_edit",
  summary: "Change a profile and publish it. A token's change waits for a person.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anOrganisation, ...profileFields.shape }),
  output: said,
  async run(ctx, { id, ...changes }) {
    const profile = await profileOf(ctx, id);
    if (refused(profile)) return profile;
    if (Object.keys(changes).length === 0)
      return refusal("INVALID_INPUT", "Give a field to change, such as description.");
    if (ctx.actor.kind !== "person") {
      const no = privacyRefusal(changes) ?? (await ctx.commit(proposeRevision(ctx, profile, { by: "token", changes })));
      return no ?? { message: `The change waits for approval: ${cockpitUrl(ctx, "approvals")}` };
    }
    const writes = await reviseProfile(ctx, { id, by: "person", changes, evidence: [] });
    if (refused(writes)) return writes;
    return (await ctx.commit(writes)) ?? { message: "Saved. It is on its way to the site." };
  },
});

export const draftProfile = operation({
  name: "profile_draft",
  summary: "Have the agent draft a published profile anew from the organisation's own site, within the day's limit.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anOrganisation }),
  output: said,
  async run(ctx, { id }) {
    const listing = await findListing(ctx, id);
    if (listing?.state !== "listed") return notFound("published profile", id);
    if (!listing.page.website)
      return refusal("NO_WEBSITE", "It has no website to draft from. Edit the profile to add one.");
    const no = await ctx.commit(
      ctx.store.update(listings, { draftedAt: null, draftNote: null }, eq(listings.id, id)),
      queueRun(ctx, PROFILE_WRITER, newId(id), { subject: id }),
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
  input: z.object({ id: anOrganisation }),
  output: said,
  run: async (ctx, { id }) => (await removeProfile(ctx, id)) ?? { message: "The takedown is on its way." },
});
