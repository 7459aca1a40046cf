import { eq } from "drizzle-orm";
import { stringify } from "yaml";
import { z } from "zod";
import { listings } from "../../../d1/schema/directory.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { documentRefusal, readYaml } from "../../base/yaml-document.ts";
import { type ApprovalKind, requestApproval, voidApproval } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { type Maker, maker } from "../../publish/page-formats.ts";
import { labelOf } from "../files/own-fields.ts";
import { editOrganisation } from "../organisations/edit.ts";
import { type Changes, editableDetails } from "../organisations/record.ts";
import { upgradeRefusal } from "../organisations/upgrade.ts";
import { changeProfile, type Draftable, firstProfile, PROFILE, profileOf } from "./publish.ts";
import { differencesBetween, withEdit } from "./revision.ts";

const revisionRequest = z.object({
  id: z.string(),
  name: z.string(),
  by: maker,
  changes: editableDetails,
  /** What stands behind a text that the agent drafted. */
  evidence: z.array(z.object({ quote: z.string(), url: z.string() })),
});
export type RevisionRequest = z.infer<typeof revisionRequest>;

export function editableOf(fields: object): string {
  return stringify(fields, { lineWidth: 0 });
}

/** What a person has made of `editableOf`. */
export function readEdit<T>(edit: string, schema: z.ZodType<T>): T | Refusal {
  const { value, problems } = readYaml(edit, schema);
  return value ?? documentRefusal("edit", problems);
}

export function fieldBlocks(
  ctx: Context,
  { fields = {}, ...details }: Pick<Changes, "fields"> & Record<string, unknown>,
): Block[] {
  const declared = ctx.settings.directory.fields;
  const own = Object.entries(fields).map(([name, value]) => {
    return [labelOf(name, declared) + (declared[name]?.public ? "" : " (private)"), value] as const;
  });
  return [...Object.entries(details), ...own].map(([label, value]) => ({
    type: "text",
    label,
    text: [value ?? []].flat().map(String).join(", ") || "(emptied)",
  }));
}

/** Changes the record, and publishes those changes. The agent does not draft over what anybody has written or approved. */
export async function reviseProfile(
  ctx: Context,
  { id, by, changes, evidence }: Omit<RevisionRequest, "name">,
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
  const sources =
    evidence.length > 0 ? [...new Set(evidence.map(({ url }) => url))] : changes.text === null ? [] : undefined;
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

export const profileApproval: ApprovalKind<RevisionRequest> = {
  ...PROFILE,
  label: "Profiles",
  role: "editor",
  payload: revisionRequest,
  show: async (ctx, { name, changes, evidence }) => ({
    blocks: [
      { type: "text", label: "For the public profile of", text: name },
      ...fieldBlocks(ctx, changes),
      ...(evidence.length > 0
        ? [
            {
              type: "list" as const,
              label: "On their own site",
              items: evidence.map(({ quote, url }) => ({ text: quote, url })),
            },
          ]
        : []),
    ],
    editable: editableOf(changes),
  }),
  async approve(ctx, request, edit) {
    const changes = edit === undefined ? request.changes : readEdit(edit, editableDetails);
    return refused(changes) ? changes : reviseProfile(ctx, { ...request, changes });
  },
  reject: async () => [],
};

/** Puts a change to a profile in front of a person. */
export function proposeRevision(
  ctx: Context,
  { id, page }: Draftable,
  request: { by: Maker; changes: Changes; evidence?: RevisionRequest["evidence"] },
  task?: string,
): Write {
  const payload = { id, name: page.name, evidence: [], ...request };
  return requestApproval(ctx, profileApproval, { subject: id, title: `Profile of ${page.name}`, payload, task });
}
