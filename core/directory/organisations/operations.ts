import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { contacts, type Organisation, organisations, possibleDuplicates } from "../../../d1/schema/directory.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { pageOf, paging, said } from "../../base/shapes.ts";
import { publicUrlOf } from "../../publish/inventory.ts";
import { profilePage } from "../../publish/page-formats.ts";
import { labelOf } from "../files/own-fields.ts";
import { anOrganisation, NOTHING_TO_CHANGE, profileState } from "../profiles/operations.ts";
import { findListing, listingsOf, profileOf } from "../profiles/publish.ts";
import { publicFields, unpublished } from "../profiles/revision.ts";
import { keepApart, pairsWith, UNANSWERED } from "./duplicates.ts";
import { editOrganisation } from "./edit.ts";
import { mergeOrganisations } from "./merge.ts";
import { type Changes, DETAILS, editableDetails, findOrganisation, presentDetails } from "./record.ts";
import { upgradeRefusal } from "./upgrade.ts";

const MAX_CONTACTS_SHOWN = 200;

const textOrNone = z.string().nullable();
const brief = z.object({
  id: z.string(),
  name: z.string(),
  city: textOrNone,
  website: textOrNone,
  state: profileState,
});

export const showOrganisation = operation({
  name: "organisation_show",
  summary: "Show an organisation's record, its contacts, and where the record differs from the published profile.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anOrganisation }),
  output: brief.extend({
    category: textOrNone,
    description: textOrNone,
    text: textOrNone,
    fields: profilePage.shape.fields,
    formerNames: z.array(z.string()),
    formerPaths: z.array(z.string()),
    url: z.string(),
    draftNote: textOrNone,
    unpublished: z.array(z.object({ field: z.string(), onSite: z.string(), onRecord: z.string() })),
    contacts: z.array(z.object({ id: z.string(), email: z.string(), person: textOrNone })),
  }),
  async run(ctx, input) {
    const profile = await profileOf(ctx, input.id);
    if (refused(profile)) return profile;
    const { record, page, path, state = "unlisted" } = profile;
    const where = and(eq(contacts.organisationId, record.id), isNull(contacts.trashedAt));
    return {
      ...record,
      state,
      url: await publicUrlOf(ctx, path),
      draftNote: (await findListing(ctx, record.id))?.draftNote ?? null,
      unpublished: state === "listed" ? unpublished(record, page, ctx.settings.directory.fields) : [],
      contacts: await ctx.store.all(contacts, { where, limit: MAX_CONTACTS_SHOWN }),
    } as const;
  },
});

async function save(
  ctx: Context,
  record: Organisation,
  changes: Changes,
  message: string,
): Promise<{ message: string } | Refusal> {
  const edit = await editOrganisation(ctx, record, changes);
  // What a person chose to publish was the record as it was then.
  const unchosen = ctx.store.update(organisations, { listAt: null }, eq(organisations.id, record.id));
  return refused(edit) ? edit : ((await ctx.commit(edit.writes, unchosen)) ?? { message });
}

export const editRecord = operation({
  name: "organisation_edit",
  summary: "Change an organisation's record. Nothing is published.",
  callers: ["operator"],
  role: "editor",
  overwrites: (ctx, { id }) => presentDetails(ctx, id),
  input: z.object({ id: anOrganisation, ...editableDetails.shape }),
  output: said,
  async run(ctx, { id, ...changes }) {
    if (Object.keys(changes).length === 0) return NOTHING_TO_CHANGE;
    const record = (await upgradeRefusal(ctx)) ?? (await findOrganisation(ctx, id));
    return refused(record) ? record : save(ctx, record, changes, "Saved. Nothing is published.");
  },
});

export const revertRecord = operation({
  name: "organisation_revert",
  summary: "Set an organisation's record back to what its profile shows. Its private fields stay.",
  callers: ["operator"],
  role: "editor",
  async destroys(ctx, { id }) {
    const profile = await profileOf(ctx, id);
    if (refused(profile)) return profile;
    return unpublished(profile.record, profile.page, ctx.settings.directory.fields).map(
      ({ field, onRecord }) => `The unpublished ${field}: ${onRecord || "(empty)"}`,
    );
  },
  input: z.object({ id: anOrganisation }),
  output: said,
  async run(ctx, { id }) {
    const profile = await profileOf(ctx, id);
    if (refused(profile)) return profile;
    if (profile.state !== "listed") return refusal("WRONG_STAGE", "It has no published profile to go back to.");
    const { record, page } = profile;
    const declared = ctx.settings.directory.fields;
    const differing = unpublished(record, page, declared).map(({ field }) => field);
    const own = Object.keys(publicFields({ ...record.fields, ...page.fields }, declared));
    const changes = {
      ...Object.fromEntries(DETAILS.filter((field) => differing.includes(field)).map((field) => [field, page[field]])),
      fields: Object.fromEntries(
        own
          .filter((name) => differing.includes(labelOf(name, declared)))
          .map((name) => [name, page.fields[name] ?? null]),
      ),
      formerPaths: page.formerPaths,
    };
    return save(ctx, record, changes, "The record is as the site shows it.");
  },
});

async function twoOrganisations(
  ctx: Context,
  id: string,
  otherId: string,
): Promise<[Organisation, Organisation] | Refusal> {
  const one = (await upgradeRefusal(ctx)) ?? (await findOrganisation(ctx, id));
  const other = await findOrganisation(ctx, otherId);
  if (refused(one)) return one;
  if (refused(other)) return other;
  return one.id === other.id ? refusal("INVALID_INPUT", "These are one organisation already.") : [one, other];
}

export const mergeRecords = operation({
  name: "organisation_merge",
  summary: "Make one organisation of two, for good. Both ids and both profile addresses lead to it.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "directory/duplicates",
  async destroys(ctx, { id, other }) {
    const two = await twoOrganisations(ctx, id, other);
    if (refused(two)) return two;
    const [kept, merged] = two;
    const listed = await listingsOf(ctx, two);
    const replaced = DETAILS.filter((field) => kept[field] && merged[field] && kept[field] !== merged[field]);
    return [
      `${merged.name} as an organisation of its own. Its contacts and addresses go to ${kept.name}.`,
      ...replaced.map((field) => `Its ${field}: ${merged[field]}`),
      ...([...listed.values()].some(({ state }) => state === "removed")
        ? ["The profile, since one of the two was removed for good."]
        : []),
    ];
  },
  input: z.object({
    id: anOrganisation.describe("The one whose details count where both have some"),
    other: anOrganisation.describe("The one that is merged into it"),
  }),
  output: said.extend({ id: z.string() }),
  async run(ctx, input) {
    const two = await twoOrganisations(ctx, input.id, input.other);
    if (refused(two)) return two;
    const { id, removed, writes } = await mergeOrganisations(ctx, ...two);
    const message = `Merged as ${two[0].name}.${removed ? " One of them was removed for good, so it has no profile." : ""}`;
    return (await ctx.commit(writes)) ?? { id, message };
  },
});

export const separateRecords = operation({
  name: "organisation_keep_apart",
  summary: "Say that two organisations that look alike are two. They are not asked about again.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "directory/duplicates",
  loses: "nothing",
  input: z.object({ id: anOrganisation, other: anOrganisation }),
  output: said,
  async run(ctx, input) {
    const two = await twoOrganisations(ctx, input.id, input.other);
    if (refused(two)) return two;
    return (await ctx.commit(keepApart(ctx, [[two[0].id, two[1].id]]))) ?? { message: "They stay apart." };
  },
});

export const listDuplicates = operation({
  name: "organisation_duplicates",
  summary: "List the pairs of organisations that may be one.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anOrganisation.optional().describe("Only the pairs with this one"), ...paging }),
  output: pageOf(z.object({ first: brief, second: brief })),
  async run(ctx, { id, ...page }) {
    const { items, next } = await ctx.store.page(
      possibleDuplicates,
      page,
      and(UNANSWERED, id ? pairsWith(id) : undefined),
    );
    const ids = items.flatMap(({ first, second }) => [first, second]);
    const records = (await ctx.store.all(organisations, { where: among(organisations.id, ids) })).sort(
      (a, b) => a.seq - b.seq,
    );
    const listed = await listingsOf(ctx, records);
    const briefs = records.map((record) => ({ ...record, state: listed.get(record.id)?.state ?? "unlisted" }) as const);
    return {
      next,
      items: items.flatMap((pair) => {
        const [first, second] = briefs.filter((one) => one.id === pair.first || one.id === pair.second);
        return first && second ? { first, second } : [];
      }),
    };
  },
});
