import { z } from "zod";
import { SYSTEM } from "../base/actor.ts";
import type { Context } from "../base/context.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import type { ApprovalKind } from "../governance/approvals/approval.ts";
import type { View } from "../governance/approvals/view.ts";
import { aSuggestion, carryOut, LAPSED } from "../suggestions/suggestion.ts";
import { showSuggestion } from "../suggestions/view.ts";
import { decideProposal, findProposal, PROPOSAL } from "./proposals.ts";

const request = z.object({
  id: z.string(),
  text: z.string(),
  url: z.string().nullable(),
  reason: z.string(),
  /** The live page that its address names. */
  page: z.object({ about: z.enum(["article", "profile"]), subject: z.string() }).nullable(),
  /** Null for what code cannot apply, such as a correction to an article or a request for removal. */
  suggestion: aSuggestion.nullable(),
});
export type ProposalRequest = z.infer<typeof request>;

const BY_HAND: View = {
  blocks: [
    {
      type: "text",
      label: "What approving does",
      text: "It stays on the worklist until you have made the change and closed the proposal.",
    },
  ],
};

/** The stranger's point may still hold, so the proposal is read again beside the page as it is now. */
async function readAgain(ctx: Context, id: string, lapse: Refusal): Promise<Refusal> {
  const system = ctx.as(SYSTEM);
  const moves = await decideProposal(system, id, { state: "new" });
  const no = refused(moves) ? moves : await system.commit(moves);
  return no ?? refusal(lapse.code, `${lapse.message} The proposal is read again.`);
}

/** Nothing that a stranger typed gets further without this, whatever the settings say. */
export const proposalApproval: ApprovalKind<ProposalRequest> = {
  ...PROPOSAL,
  label: "Proposals from the public",
  role: "editor",
  payload: request,
  async show(ctx, { id, text, url, reason, page, suggestion }) {
    const row = await findProposal(ctx, id);
    const waits = !refused(row) && row.state === "waiting";
    const planned = suggestion ? await showSuggestion(ctx, suggestion, waits) : BY_HAND;
    const isWarning = ({ label }: { label: string }) => label === "Warning";
    const removal = { label: "Remove the profile for good", operation: "profile_remove" };
    return {
      ...planned,
      blocks: [
        ...planned.blocks.filter(isWarning),
        {
          type: "text",
          label: "What a stranger wrote. Anybody can, so check it first",
          text: [text, url].filter(Boolean).join("\n\n"),
        },
        { type: "text", label: "How the agent reads it", text: reason },
        ...planned.blocks.filter((block) => !isWarning(block)),
      ],
      actions: page?.about === "profile" ? [{ ...removal, input: { id: page.subject } }] : [],
    };
  },
  async approve(ctx, { id, page, suggestion }, edit) {
    if (!suggestion) return decideProposal(ctx, id, { state: "accepted", subject: page?.subject ?? null });
    const done = await carryOut(ctx, suggestion, edit);
    if (refused(done)) return done.code === LAPSED ? readAgain(ctx, id, done) : done;
    const moves = await decideProposal(ctx, id, { state: "done", subject: done.id });
    return refused(moves) ? moves : [moves, done.writes];
  },
  reject: async (ctx, { id }, note) =>
    decideProposal(ctx, id, { state: "refused", reason: note || "A person declined it." }),
};
