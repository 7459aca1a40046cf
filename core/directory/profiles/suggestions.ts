import { z } from "zod";
import type { Context, Write } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId } from "../../base/shapes.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { makerOf } from "../../publish/plain-pages.ts";
import { newChange } from "../../publish/queue.ts";
import { plainUrl } from "../../runs/gateway/given-urls.ts";
import { type Evidence, type Outage, outagesIn, quotesIn, suggestionKind } from "../../suggestions/kind.ts";
import { labelOf, ownFieldText } from "../files/own-fields.ts";
import { checkedChanges } from "../organisations/edit.ts";
import { type Changes, DETAILS, editableDetails, edited } from "../organisations/record.ts";
import { checkChanges, isOnSite } from "./check-changes.ts";
import { CHECKER } from "./fact-check.ts";
import { findListing, type Listing, onlyIfAsRead, PROFILE, profileOf } from "./publish.ts";
import { unlist } from "./removal.ts";
import { reviseProfile } from "./review.ts";

const DEAD_AFTER_DAYS = 14;
/** Two failures that lie far apart may be two short ones. */
const DEAD_AFTER_TRIES = 3;

const aProfile = anId.describe("The profile's id");

/** A published profile. Whether there is an unpublished record is not told. */
export async function listedProfile(ctx: Context, id: string): Promise<Listing | Refusal> {
  const listing = await findListing(ctx, id);
  return listing?.state === "listed" ? listing : notFound("published profile", id);
}

/** The values in the fields that these changes name, by what the cockpit calls each. */
export function namedTexts(ctx: Context, changes: Changes, values: Changes): Record<string, string> {
  const declared = ctx.settings.directory.fields;
  const details = DETAILS.filter((field) => changes[field] !== undefined);
  const own = Object.keys(changes.fields ?? {}).map((name) => [
    labelOf(name, declared) + (declared[name]?.public ? "" : " (private)"),
    ownFieldText(values.fields?.[name] ?? null),
  ]);
  const paths = changes.formerPaths ? [["former addresses", values.formerPaths?.join("\n") ?? ""]] : [];
  return Object.fromEntries([...details.map((field) => [field, values[field] ?? ""]), ...own, ...paths]);
}

/** Why a playbook may not give these values; undefined if it may. */
export function valuesRefusal(
  ctx: Context,
  { fields = {}, website }: Changes,
  evidence: Evidence[],
): Refusal | undefined {
  const declared = ctx.settings.directory.fields;
  const open = Object.keys(declared).filter((name) => declared[name]?.public);
  const other = Object.keys(fields).find((name) => !open.includes(name));
  if (other) return refusal("INVALID_INPUT", `${other} is no public field. There are: ${open.join(", ") || "none"}.`);
  if (website && !quotesIn(evidence).some(({ url }) => isOnSite(website, url)))
    return refusal("NO_EVIDENCE", `Read ${website}, and quote a page of it that shows whose it is.`);
}

const profileEdit = editableDetails.extend({ id: aProfile });

export const profileChange = suggestionKind({
  ...PROFILE,
  operation: "profile_edit",
  label: "Profiles",
  consequence: "These fields are changed in the organisation's record, and its profile is published with them.",
  autonomy: { work: "fact-checked changes to profiles", checkedBy: [CHECKER] },
  input: profileEdit,
  async read(ctx, { id, ...given }) {
    const profile = await profileOf(ctx, id);
    if (refused(profile)) return profile;
    const { record, page, revision } = profile;
    const changes = checkedChanges(ctx, record, given);
    if (refused(changes)) return changes;
    const isPrivate = ([name]: [string, unknown]) => !ctx.settings.directory.fields[name]?.public;
    const fields = { ...page.fields, ...Object.fromEntries(Object.entries(record.fields).filter(isPrivate)) };
    return {
      subject: profile.id,
      title: `Profile of ${page.name}`,
      before: namedTexts(ctx, changes, { ...page, fields }),
      after: namedTexts(ctx, changes, edited(record, changes)),
      version: revision,
    };
  },
  async check(ctx, { id, ...changes }, grounds) {
    const profile = await profileOf(ctx, id);
    return refused(profile) ? profile : checkChanges(ctx, profile.page, changes, grounds);
  },
  async carryOut(ctx, { id, ...changes }, evidence) {
    const sources = changes.text ? quotesIn(evidence).flatMap(({ url }) => url ?? []) : [];
    const writes = await reviseProfile(ctx, { id, by: makerOf(ctx.actor.kind), changes, sources });
    return refused(writes) ? writes : { id, writes };
  },
  async show(ctx, { id }) {
    const profile = await profileOf(ctx, id);
    const text = refused(profile) ? id : profile.page.name;
    return { blocks: [{ type: "link", label: "For the public profile of", text, page: `directory/${id}` }] };
  },
  tool: {
    summary:
      "Suggest new values for a published profile. Give only the fields that change, each whole, and all in one call. " +
      "A fact checker holds them against the pages that you quote, and a refusal says what failed.",
    input: profileEdit.omit({ formerPaths: true }),
    needs: "quote",
    async vet(ctx, { id, ...changes }, evidence) {
      const listing = await listedProfile(ctx, id);
      return refused(listing) ? listing : valuesRefusal(ctx, changes, evidence);
    },
  },
});

/** Takes a profile off the site, in a way that publishing it again undoes. */
export async function withdrawProfile(ctx: Context, id: string): Promise<Write | Refusal> {
  const listing = await listedProfile(ctx, id);
  return refused(listing) ? listing : [onlyIfAsRead(ctx, listing), unlist(ctx, listing, "withdrawn", newChange())];
}

/** Why a site does not count as dead yet; undefined if it does. */
export function tooEarlyRefusal({ url, since, days }: Outage, day: string): Refusal | undefined {
  const from = addDays(since, DEAD_AFTER_DAYS);
  if (day >= from && days >= DEAD_AFTER_TRIES) return undefined;
  const rule = `It counts as dead from ${from} on, once it has failed on ${DEAD_AFTER_TRIES} days`;
  return refusal("TOO_EARLY", `${url} has been failing since ${since}. ${rule}. Leave it for now.`);
}

const unlisting = z.strictObject({ id: aProfile });

export const profileUnlisting = suggestionKind({
  operation: "profile_unlist",
  kind: "unlisting",
  label: "Profiles whose website is dead",
  consequence: "The profile leaves the site. Its record stays, and publishing it again brings it back.",
  input: unlisting,
  async read(ctx, { id }) {
    const listing = await listedProfile(ctx, id);
    if (refused(listing)) return listing;
    const [before, after] = [{ profile: "listed" }, { profile: "unlisted" }];
    return { subject: listing.id, title: `Unlist ${listing.page.name}`, before, after, version: listing.revision };
  },
  async carryOut(ctx, { id }) {
    const writes = await withdrawProfile(ctx, id);
    return refused(writes) ? writes : { id, writes };
  },
  tool: {
    summary: `Suggest taking a profile off the site, since its website has been dead for ${DEAD_AFTER_DAYS} days. Code counts them.`,
    input: unlisting,
    needs: "failed fetch",
    async vet(ctx, { id }, evidence) {
      const listing = await listedProfile(ctx, id);
      if (refused(listing)) return listing;
      const outage = outagesIn(evidence).find(({ url }) => url === plainUrl(listing.page.website ?? ""));
      return outage
        ? tooEarlyRefusal(outage, today(ctx))
        : refusal("NO_EVIDENCE", "That is not this profile's website.");
    },
  },
});
