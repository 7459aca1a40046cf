import { eq } from "drizzle-orm";
import { listings } from "../../../d1/schema/directory.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { type Maker } from "../../publish/page-formats.ts";
import { editOrganisation } from "../organisations/edit.ts";
import { type Changes } from "../organisations/record.ts";
import { upgradeRefusal } from "../organisations/upgrade.ts";
import { changeProfile, firstProfile, PROFILE, profileOf } from "./publish.ts";
import { differencesBetween, withEdit } from "./revision.ts";

interface Revision {
  id: string;
  by: Maker;
  changes: Changes;
  /** The pages from which the agent drafted the text. */
  sources?: string[];
}

/** Changes the record, and publishes those changes. The agent does not draft over what anybody has written or approved. */
export async function reviseProfile(
  ctx: Context,
  { id, by, changes, sources: read = [] }: Revision,
): Promise<Write | Refusal> {
  const stored = (await upgradeRefusal(ctx)) ?? (await profileOf(ctx, id));
  if (refused(stored)) return stored;
  const edit = await editOrganisation(ctx, stored.record, changes);
  if (refused(edit)) return edit;
  const declared = ctx.settings.directory.fields;
  const profile = stored.revision === 0 ? { ...stored, path: firstProfile(ctx, edit.record).path } : stored;
  const shown = withEdit(profile.page, edit.record, changes, declared);
  if (profile.state === "listed" && differencesBetween(profile.page, shown, declared).length === 0) return edit.writes;

  const rewritten = shown.description !== profile.page.description || shown.text !== profile.page.text;
  const sources = read.length > 0 ? [...new Set(read)] : changes.text === null ? [] : undefined;
  const writes = await changeProfile(ctx, profile, { ...shown, sources }, by);
  if (refused(writes)) return writes;
  return [
    edit.writes,
    writes,
    rewritten && [
      voidApproval(ctx, PROFILE, profile.id),
      ctx.store.update(listings, { draftedAt: ctx.now(), draftNote: null }, eq(listings.id, profile.id)),
    ],
  ];
}
