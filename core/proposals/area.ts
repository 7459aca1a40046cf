import type { Area } from "../base/parts.ts";
import { addProposal, closeProposal, listProposals } from "./operations.ts";
import { proposalApproval } from "./plan.ts";
import { proposalsRoutine } from "./processor.ts";
import { proposalFigures, proposalRetention, unappliedCorrections } from "./proposals.ts";

export const proposalsArea: Area = {
  operations: [listProposals, addProposal, closeProposal],
  approvalKinds: [proposalApproval],
  routines: [proposalsRoutine],
  sweeps: [proposalRetention],
  publicFigures: proposalFigures,
  worklistSources: [unappliedCorrections],
};
