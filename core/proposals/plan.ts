import { z } from "zod";
import type { Proposal } from "../../d1/schema/proposals.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { aDesk } from "../base/settings/editorial.ts";
import { editableDetails } from "../directory/organisations/record.ts";
import { editableOf, fieldBlocks, readEdit, reviseProfile } from "../directory/profiles/review.ts";
import { assign } from "../editorial/pipeline/moves.ts";
import { aTitle } from "../editorial/pipeline/topics.ts";
import type { ApprovalKind } from "../governance/approvals/approval.ts";
import type { Action } from "../governance/approvals/view.ts";
import { addProfile, foundInDirectory, newProfile } from "./new-profile.ts";
import { decideProposal, PROPOSAL } from "./proposals.ts";

const topic = z.strictObject({
  title: aTitle,
  angle: z.string().trim().max(2000),
  desk: aDesk.extract(["studies", "news"]),
});

/** What approving a proposal does. */
export const plan = z.discriminatedUnion("does", [
  z.object({ does: z.literal("add-topic"), fields: topic }),
  z.object({ does: z.literal("add-profile"), fields: newProfile }),
  z.object({ does: z.literal("correct-profile"), subject: z.string(), fields: editableDetails }),
  /** For what code cannot apply, such as a correction to an article or a request for removal. */
  z.object({
    does: z.literal("by-hand"),
    subject: z.string().nullable(),
    about: z.enum(["article", "profile"]).nullable(),
  }),
]);
export type Plan = z.infer<typeof plan>;

const request = z.object({ id: z.string(), text: z.string(), url: z.string().nullable(), reason: z.string(), plan });

const CONSEQUENCES: Record<Plan["does"], string> = {
  "add-topic": "It becomes a topic, which is researched, written and checked like any other.",
  "add-profile": "The organisation is added, and these fields are published as its profile.",
  "correct-profile":
    "These fields are changed, in the record and on the site. Anybody can send a correction, so check it first.",
  "by-hand": "It stays on the worklist until you have made the change and closed the proposal.",
};

type Outcome = { writes: Write; set: Pick<Proposal, "state" | "subject"> } | Refusal;

async function carryOut(ctx: Context, planned: Plan): Promise<Outcome> {
  if (planned.does === "by-hand") return { writes: undefined, set: { state: "accepted", subject: planned.subject } };
  if (planned.does === "add-profile") {
    const added = await addProfile(ctx, planned.fields);
    return refused(added) ? added : { writes: added.writes, set: { state: "done", subject: added.id } };
  }
  if (planned.does === "add-topic") {
    const { id, writes } = assign(ctx, planned.fields, { topicApproved: true });
    return { writes, set: { state: "done", subject: id } };
  }
  const { subject, fields } = planned;
  const writes = await reviseProfile(ctx, { id: subject, by: "agent", changes: fields, evidence: [] });
  return refused(writes) ? writes : { writes, set: { state: "done", subject } };
}

function edited(planned: Plan, edit: string | undefined): Plan | Refusal {
  if (edit === undefined || planned.does === "by-hand") return planned;
  const schema = { "add-topic": topic, "add-profile": newProfile, "correct-profile": editableDetails }[planned.does];
  const fields = readEdit<object>(edit, schema);
  return refused(fields) ? fields : plan.parse({ ...planned, fields });
}

function actionsFor(planned: Plan): Action[] {
  const id =
    planned.does === "correct-profile" || (planned.does === "by-hand" && planned.about === "profile")
      ? planned.subject
      : null;
  return id ? [{ label: "Remove the profile for good", operation: "profile_remove", input: { id } }] : [];
}

/** Nothing that a stranger typed gets further without this, whatever the settings say. */
export const proposalApproval: ApprovalKind<z.infer<typeof request>> = {
  ...PROPOSAL,
  label: "Proposals from the public",
  role: "editor",
  payload: request,
  async show(ctx, { text, url, reason, plan: planned }) {
    const found = planned.does === "add-profile" ? await foundInDirectory(ctx, planned.fields) : undefined;
    return {
      blocks: [
        ...(found?.blocks ?? []),
        { type: "text", label: "What a stranger wrote", text: [text, url].filter(Boolean).join("\n\n") },
        { type: "text", label: "How the agent reads it", text: reason },
        { type: "text", label: "What approving does", text: CONSEQUENCES[planned.does] },
        ...("fields" in planned ? fieldBlocks(ctx, planned.fields) : []),
      ],
      editable: "fields" in planned ? editableOf(planned.fields) + (found?.asks ? "sameAs:\n" : "") : undefined,
      actions: actionsFor(planned),
    };
  },
  async approve(ctx, { id, plan: proposed }, edit) {
    const planned = edited(proposed, edit);
    const outcome = refused(planned) ? planned : await carryOut(ctx, planned);
    if (refused(outcome)) return outcome;
    const moves = await decideProposal(ctx, id, outcome.set);
    return refused(moves) ? moves : [moves, outcome.writes];
  },
  reject: async (ctx, { id }, note) =>
    decideProposal(ctx, id, { state: "refused", reason: note || "A person declined it." }),
};
