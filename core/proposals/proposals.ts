import { and, eq, gte, lte } from "drizzle-orm";
import { approvals } from "../../d1/schema/governance.ts";
import { type Proposal, proposals } from "../../d1/schema/proposals.ts";
import { among } from "../../d1/store.ts";
import { type Desk, onlyIf, type Write } from "../desk/desk.ts";
import { notFound } from "../desk/operation.ts";
import type { Sweep } from "../desk/parts.ts";
import type { Refusal } from "../desk/refusal.ts";
import { after, DAY, HOUR } from "../desk/time.ts";
import { purge } from "../directory/privacy.ts";
import type { PublicFigure } from "../governance/public-figures.ts";
import type { WorklistSource } from "../governance/worklist-source.ts";

export const PROPOSALS_PROCESSOR = "proposals-processor";
/** The name of proposals as a kind of approval. */
export const PROPOSAL = { kind: "proposal" };

const PURGE_BATCH = 100;

export async function findProposal(desk: Desk, id: string): Promise<Proposal | Refusal> {
  return (await desk.store.one(proposals, eq(proposals.id, id))) ?? notFound("proposal", id);
}

/** Moves a proposal on, unless somebody else has. Closing it starts its retention. */
export function moveProposal(
  desk: Desk,
  { id, state }: Pick<Proposal, "id" | "state">,
  set: Pick<Proposal, "state"> & Partial<Proposal>,
): Write {
  const asRead = and(eq(proposals.id, id), eq(proposals.state, state));
  const closed = set.state === "done" || set.state === "refused";
  const purgeAt = closed ? after(desk.now(), desk.settings.proposals.retentionDays * DAY) : null;
  return [
    onlyIf(desk.store.exists(proposals, asRead), "TAKEN", "This proposal has been dealt with."),
    desk.store.update(proposals, { ...set, movedAt: desk.now(), purgeAt }, asRead),
  ];
}

/** Deletes what a stranger wrote, and all that repeats it. The row stays, to be counted. */
export const proposalRetention: Sweep = {
  due: proposals.purgeAt,
  async advance(desk) {
    const { store } = desk;
    const due = await store.pick(
      proposals,
      { id: proposals.id },
      { where: lte(proposals.purgeAt, desk.now()), limit: PURGE_BATCH },
    );
    const ids = due.map(({ id }) => id);
    await desk.commit(
      await purge(desk, ids),
      store.delete(approvals, and(eq(approvals.kind, PROPOSAL.kind), among(approvals.subject, ids))),
      store.update(proposals, { text: "", url: null, reason: null, purgeAt: null }, among(proposals.id, ids)),
    );
  },
};

export const proposalFigures: PublicFigure[] = [
  {
    name: "proposalsReceived",
    count: (desk, since) => desk.store.count(proposals, gte(proposals.receivedAt, since)),
  },
  {
    name: "proposalsCarriedOut",
    count: (desk, since) =>
      desk.store.count(proposals, and(eq(proposals.state, "done"), gte(proposals.movedAt, since))),
  },
];

export const unappliedCorrections: WorklistSource = {
  kind: "correction",
  weight: 8,
  async overdue(desk, limit) {
    const where = and(eq(proposals.state, "accepted"), lte(proposals.movedAt, after(desk.now(), -HOUR)));
    const rows = await desk.store.all(proposals, { where, orderBy: proposals.movedAt, limit });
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
