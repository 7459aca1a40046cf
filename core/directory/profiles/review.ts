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
import { changeProfile, type Draftable, PROFILE, profileOf } from "./publish.ts";

const upTo = (length: number) => z.string().trim().min(1).max(length);

/** What can be changed in a profile. A field that is left out stays, and null empties it. */
export const profileFields = z.strictObject({
  name: upTo(200).optional(),
  website: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .nullish(),
  category: upTo(100).nullish(),
  city: upTo(100).nullish(),
  description: upTo(2000).nullish().describe("One or two sentences, for lists"),
  text: upTo(6000).nullish().describe("Plain text, with an empty line between paragraphs"),
});
type ProfileFields = z.infer<typeof profileFields>;

const revisionRequest = z.object({
  id: z.string(),
  name: z.string(),
  by: maker,
  changes: profileFields,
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

export function fieldBlocks(fields: object): Block[] {
  return Object.entries(fields).map(([label, text]) => ({ type: "text", label, text: String(text ?? "(emptied)") }));
}

/** Publishes changed fields. The agent does not draft over what anybody has written or approved. */
export async function reviseProfile(
  ctx: Context,
  { id, by, changes, evidence }: Omit<RevisionRequest, "name">,
): Promise<Write | Refusal> {
  const profile = await profileOf(ctx, id);
  if (refused(profile)) return profile;
  const rewritten = (["description", "text"] as const).some(
    (field) => changes[field] !== undefined && changes[field] !== profile.page[field],
  );
  const sources =
    evidence.length > 0 ? [...new Set(evidence.map(({ url }) => url))] : changes.text === null ? [] : undefined;
  const writes = await changeProfile(ctx, profile, { ...changes, sources }, by);
  if (refused(writes) || !rewritten) return writes;
  return [
    writes,
    voidApproval(ctx, PROFILE, id),
    ctx.store.update(listings, { draftedAt: ctx.now(), draftNote: null }, eq(listings.id, id)),
  ];
}

export const profileApproval: ApprovalKind<RevisionRequest> = {
  ...PROFILE,
  label: "Profiles",
  role: "editor",
  payload: revisionRequest,
  show: async (_desk, { name, changes, evidence }) => ({
    blocks: [
      { type: "text", label: "For the public profile of", text: name },
      ...fieldBlocks(changes),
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
    const changes = edit === undefined ? request.changes : readEdit(edit, profileFields);
    return refused(changes) ? changes : reviseProfile(ctx, { ...request, changes });
  },
  reject: async () => [],
};

/** Puts a change to a profile in front of a person. */
export function proposeRevision(
  ctx: Context,
  { id, page }: Draftable,
  request: { by: Maker; changes: ProfileFields; evidence?: RevisionRequest["evidence"] },
  task?: string,
): Write {
  const payload = { id, name: page.name, evidence: [], ...request };
  return requestApproval(ctx, profileApproval, { subject: id, title: `Profile of ${page.name}`, payload, task });
}
