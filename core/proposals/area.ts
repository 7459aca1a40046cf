import { proposals } from "../../d1/schema/proposals.ts";
import type { Area } from "../base/parts.ts";
import { withSuggestions } from "../suggestions/area.ts";
import { flowSweep } from "../work/driver.ts";
import { addProposal, closeProposal, listProposals } from "./operations.ts";
import { proposalApproval } from "./plan.ts";
import { proposalsRoutine } from "./processor.ts";
import { proposalFigures, proposalFlow, proposalRetention, unappliedCorrections } from "./proposals.ts";
import { suggestedProposal } from "./suggestion.ts";

export const proposalsArea: Area = withSuggestions([suggestedProposal], {
  operations: [listProposals, addProposal, closeProposal],
  approvalKinds: [proposalApproval],
  routines: [proposalsRoutine],
  flows: [proposalFlow],
  sweeps: [flowSweep(proposalFlow), proposalRetention],
  publicFigures: proposalFigures,
  worklistSources: [unappliedCorrections],
  // One that the backup has goes back with what it led to, and is decided again.
  survivors: [() => [{ table: proposals, keeps: "new rows" }]],
  survivingSubjects: [proposals],
});
