import { eq } from "drizzle-orm";
import { z } from "zod";
import { PROPOSAL_KINDS, PROPOSAL_STATES, proposals } from "../../d1/schema/proposals.ts";
import { operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { anId, aReason, pageOf, paging, said } from "../base/shapes.ts";
import { aProposal, storeProposal } from "./intake.ts";
import { findProposal, moveProposal } from "./proposals.ts";

export const listProposals = operation({
  name: "proposal_list",
  summary: "List what the public has proposed, and what came of it. The text is a stranger's.",
  callers: ["operator"],
  reads: true,
  input: z.object({ state: z.enum(PROPOSAL_STATES).optional(), ...paging }),
  output: pageOf(
    z.object({
      id: z.string(),
      state: z.enum(PROPOSAL_STATES),
      kind: z.enum(PROPOSAL_KINDS).nullable(),
      text: z.string(),
      url: z.string().nullable(),
      reason: z.string().nullable(),
      subject: z.string().nullable(),
      receivedAt: z.date(),
    }),
  ),
  run: (ctx, { state, ...page }) => ctx.store.page(proposals, page, state && eq(proposals.state, state)),
});

export const addProposal = operation({
  name: "proposal_add",
  summary:
    "Enter a proposal or correction that came another way, such as by mail. It is treated like one from the form.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: aProposal,
  output: said.extend({ id: z.string() }),
  async run(ctx, input) {
    const { id, writes } = storeProposal(ctx, input);
    return (await ctx.commit(writes)) ?? { id, message: "Entered. It is read with the next proposals." };
  },
});

export const closeProposal = operation({
  name: "proposal_close",
  summary: "Close a proposal that you have carried out by hand, or will not carry out.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "proposals",
  loses: "nothing",
  input: z.object({ id: anId, outcome: z.enum(["done", "refused"]), reason: aReason.optional() }),
  output: said,
  async run(ctx, { id, outcome, reason }) {
    const row = await findProposal(ctx, id);
    if (refused(row)) return row;
    if (row.state === "done" || row.state === "refused") return refusal("WRONG_STAGE", "It is closed already.");
    const set = { state: outcome, reason: reason ?? (outcome === "refused" ? "A person declined it." : row.reason) };
    return (await ctx.commit(moveProposal(ctx, row, set))) ?? { message: "Closed." };
  },
});
