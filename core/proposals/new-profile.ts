import type { z } from "zod";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { anId } from "../base/shapes.ts";
import { findMatch, type Stored } from "../directory/organisations/candidates.ts";
import { keepApart } from "../directory/organisations/duplicates.ts";
import { editOrganisation } from "../directory/organisations/edit.ts";
import { plainName } from "../directory/organisations/identity.ts";
import { editableDetails, newOrganisation } from "../directory/organisations/record.ts";
import { upgradeRefusal } from "../directory/organisations/upgrade.ts";
import { changeProfile, firstProfile, profileOf, REMOVED, wasRemoved } from "../directory/profiles/publish.ts";
import { reviseProfile } from "../directory/profiles/review.ts";
import { textsOf } from "../directory/profiles/revision.ts";
import type { Block } from "../governance/approvals/view.ts";

const NEW = "new";

/** `sameAs` is a person's answer where it is not clear whether the directory has the organisation: an id, or `new`. */
export const newProfile = editableDetails
  .omit({ text: true })
  .required({ name: true })
  .extend({ sameAs: anId.nullish() });
type NewProfile = z.infer<typeof newProfile>;

const identityOf = ({ name, city = null, website = null }: NewProfile) => ({ name, city, website });

function described({ record, listing }: Stored): string {
  const state = { listed: "has a profile", removed: "was removed for good", withdrawn: "was withdrawn" };
  const details = [record.name, record.city, record.website].filter(Boolean).join(", ");
  return `${details} (${record.id}) ${listing ? state[listing.state] : "has no profile"}.`;
}

/** What the directory has of a proposed organisation. `asks` if a person has to say which one it is. */
export async function foundInDirectory(
  ctx: Context,
  proposed: NewProfile,
): Promise<{ blocks: Block[]; asks: boolean }> {
  const { same, maybe } = await findMatch(ctx, identityOf(proposed));
  const block = (label: string, ...lines: string[]): Block[] => [{ type: "text", label, text: lines.join("\n") }];
  const asNew = firstProfile(ctx, { ...newOrganisation(proposed.name, ctx.now()), ...identityOf(proposed) });
  if (same?.removed || (!same && (await wasRemoved(ctx, asNew))))
    return {
      asks: false,
      blocks: block("Warning", "This organisation was removed for good, and cannot be listed again. Reject this."),
    };
  if (same?.listing?.state === "listed")
    return {
      asks: false,
      blocks: block("Already listed", described(same), "Reject this, and edit that profile if need be."),
    };
  if (same) {
    const texts = textsOf(firstProfile(ctx, same.record).page, ctx.settings.directory.fields).filter(
      ([, text]) => text,
    );
    const lines = texts.map(([label, text]) => `${label}: ${text}`);
    return {
      asks: false,
      blocks: block(
        "Already in the directory",
        described(same),
        "Approving publishes that record, with the fields below.",
        ...lines,
      ),
    };
  }
  if (maybe.length === 0) return { asks: false, blocks: [] };
  const question = `Is it one of these? To approve, put its id or "${NEW}" after sameAs.`;
  return {
    asks: true,
    blocks: block(
      maybe.some(({ removed }) => removed) ? "Warning" : "Perhaps in the directory",
      question,
      ...maybe.map(described),
    ),
  };
}

async function publishKnown(
  ctx: Context,
  id: string,
  fields: Omit<NewProfile, "sameAs">,
): Promise<{ id: string; writes: Write } | Refusal> {
  const profile = await profileOf(ctx, id);
  if (refused(profile)) return profile;
  const { record, state } = profile;
  if (state === "removed") return REMOVED;
  if (state === "listed")
    return refusal("EXISTS", `${record.name} has a profile already. Reject this, and edit that if need be.`);
  const isFormer = record.formerNames.some((name) => plainName(name) === plainName(fields.name));
  const changes = { ...fields, name: isFormer ? record.name : fields.name };
  const writes = await reviseProfile(ctx, { id, by: "agent", changes, evidence: [] });
  return refused(writes) ? writes : { id: record.id, writes };
}

/** Publishes a proposed organisation: the record that the directory has of it, or else a new one. */
export async function addProfile(
  ctx: Context,
  { sameAs, ...fields }: NewProfile,
): Promise<{ id: string; writes: Write } | Refusal> {
  const busy = await upgradeRefusal(ctx);
  if (busy) return busy;
  const { same, maybe, unchanged } = await findMatch(ctx, identityOf(fields));
  const known = sameAs && sameAs !== NEW ? sameAs : same?.record.id;
  if (known) return publishKnown(ctx, known, fields);
  if (maybe.length > 0 && !sameAs)
    return refusal(
      "AMBIGUOUS",
      `It may be in the directory already. Put an id or "${NEW}" after sameAs. ${maybe.map(described).join(" ")}`,
    );

  const added = await editOrganisation(ctx, newOrganisation(fields.name, ctx.now()), fields);
  if (refused(added)) return added;
  const { id } = added.record;
  const { name, website, category, city, description } = added.record;
  const published = await changeProfile(
    ctx,
    firstProfile(ctx, added.record),
    { name, website, category, city, description },
    "agent",
  );
  if (refused(published)) return published;
  const apart = keepApart(
    ctx,
    maybe.map(({ record }) => [id, record.id]),
  );
  return { id, writes: [unchanged, added.writes, apart, published] };
}
