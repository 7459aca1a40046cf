import { and, eq, gte, lte } from "drizzle-orm";
import { approvals } from "../../d1/schema/governance.ts";
import { type Proposal, proposals } from "../../d1/schema/proposals.ts";
import { among } from "../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { notFound } from "../base/operation.ts";
import type { Sweep } from "../base/parts.ts";
import type { Refusal } from "../base/refusal.ts";
import { after, DAY, HOUR } from "../base/time.ts";
import { purge } from "../directory/privacy.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { WorklistSource } from "../governance/worklist-source.ts";

export const PROPOSALS_PROCESSOR = "proposals-processor";
/** The name of proposals as a kind of approval. */
export const PROPOSAL = { kind: "proposal" };

const PURGE_BATCH = 100;

export async function findProposal(ctx: Context, id: string): Promise<Proposal | Refusal> {
  return (await ctx.store.one(proposals, eq(proposals.id, id))) ?? notFound("proposal", id);
}

/** Moves a proposal on, unless somebody else has. Closing it starts its retention. */
export function moveProposal(
  ctx: Context,
  { id, state }: Pick<Proposal, "id" | "state">,
  set: Pick<Proposal, "state"> & Partial<Proposal>,
): Write {
  const asRead = and(eq(proposals.id, id), eq(proposals.state, state));
  const closed = set.state === "done" || set.state === "refused";
  const purgeAt = closed ? after(ctx.now(), ctx.settings.proposals.retentionDays * DAY) : null;
  return [
    onlyIf(ctx.store.exists(proposals, asRead), "TAKEN", "This proposal has been dealt with."),
    ctx.store.update(proposals, { ...set, movedAt: ctx.now(), purgeAt }, asRead),
  ];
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
