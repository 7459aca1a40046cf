import { and, eq, gte, lte } from "drizzle-orm";
import { approvals } from "../../d1/schema/governance.ts";
import { type Proposal, proposals } from "../../d1/schema/proposals.ts";
import { among } from "../../d1/store.ts";
import { type Context, type Write } from "../base/context.ts";
import { notFound } from "../base/operation.ts";
import type { Sweep } from "../base/parts.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { after, DAY, HOUR } from "../base/time.ts";
import { purge } from "../directory/privacy.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { WorklistSource } from "../governance/worklist-source.ts";
import { type Flow, move } from "../work/flow.ts";

export const PROPOSALS_PROCESSOR = "proposals-processor";
/** The name of proposals as a kind of approval. */
export const PROPOSAL = { kind: "proposal" };

const PURGE_BATCH = 100;

export async function findProposal(ctx: Context, id: string): Promise<Proposal | Refusal> {
  return (await ctx.store.one(proposals, eq(proposals.id, id))) ?? notFound("proposal", id);
}

export const proposalFlow: Flow<Omit<Proposal, "seq" | "ownerId">, Proposal["state"]> = {
  table: proposals,
  stageOf: (row) => row.state,
  stages: { new: { task: PROPOSALS_PROCESSOR }, waiting: { approval: PROPOSAL.kind } },
  moved: refusal("TAKEN", "This proposal has been dealt with."),
  stuck: {
    kind: "stuck-proposal",
    words: () => ({
      title: "A reader's proposal could not be read",
      cure: "It is tried again twice by itself. After that, mend the cause and try again, or close it under Inbox › Proposals.",
      actions: [{ label: "Try again", operation: "task_run", input: { task: PROPOSALS_PROCESSOR } }],
      urgent: false,
      weight: 2,
    }),
  },
};

/** Moves a proposal on, unless somebody else has. Closing it starts its retention. */
export function moveProposal(ctx: Context, row: Proposal, set: Pick<Proposal, "state"> & Partial<Proposal>): Write {
  const closed = set.state === "done" || set.state === "refused";
  const purgeAt = closed ? after(ctx.now(), ctx.settings.proposals.retentionDays * DAY) : null;
  return move<Proposal>(ctx, proposalFlow, row, { ...set, movedAt: ctx.now(), purgeAt });
}

/** For a decision about a proposal, which holds only while that waits for one. */
export async function decideProposal(
  ctx: Context,
  id: string,
  set: Parameters<typeof moveProposal>[2],
): Promise<Write | Refusal> {
  const row = await findProposal(ctx, id);
  return refused(row) || row.state !== "waiting" ? proposalFlow.moved : moveProposal(ctx, row, set);
}

/** Deletes what a stranger wrote, and all that repeats it. The row stays, to be counted. */
export const proposalRetention: Sweep = {
  due: proposals.purgeAt,
  async advance(ctx) {
    const { store } = ctx;
    const due = await store.pick(
      proposals,
      { id: proposals.id },
      { where: lte(proposals.purgeAt, ctx.now()), limit: PURGE_BATCH },
    );
    const ids = due.map(({ id }) => id);
    await ctx.commit(
      await purge(ctx, ids),
      store.delete(approvals, and(eq(approvals.kind, PROPOSAL.kind), among(approvals.subject, ids))),
      store.update(proposals, { text: "", url: null, reason: null, purgeAt: null }, among(proposals.id, ids)),
    );
  },
};

export const proposalFigures: PublicFigure[] = [
  {
    name: "proposalsReceived",
    count: (ctx, since) => ctx.store.count(proposals, gte(proposals.receivedAt, since)),
  },
  {
    name: "proposalsCarriedOut",
    count: (ctx, since) => ctx.store.count(proposals, and(eq(proposals.state, "done"), gte(proposals.movedAt, since))),
  },
];

export const unappliedCorrections: WorklistSource = {
  kind: "correction",
  weight: 8,
  async overdue(ctx, limit) {
    const where = and(eq(proposals.state, "accepted"), lte(proposals.movedAt, after(ctx.now(), -HOUR)));
    const rows = await ctx.store.all(proposals, { where, orderBy: proposals.movedAt, limit });
    return rows.map(({ id, movedAt }) => ({
      id,
      title: "An accepted correction has not been applied",
      since: movedAt,
      cure: "Edit or remove the page that it is about, then close the proposal.",
      page: "proposals?state=accepted",
      action: { label: "Close as carried out", operation: "proposal_close", input: { id, outcome: "done" } },
    }));
  },
};
