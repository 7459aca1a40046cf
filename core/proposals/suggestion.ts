import { z } from "zod";
import { proposals } from "../../d1/schema/proposals.ts";
import { idOf, newId } from "../base/ids.ts";
import { newProfile, scoutedProfile } from "../directory/profiles/new-profile.ts";
import { asTexts, suggestionKind } from "../suggestions/kind.ts";
import { aProposal } from "./intake.ts";
import { addProposal } from "./operations.ts";

const input = z.strictObject({
  ...aProposal.shape,
  organisation: scoutedProfile.optional().describe("To propose that an organisation is listed, give this too"),
});

/** For what a playbook has found and has no other tool for. It has been read already, so it goes straight to the worklist. */
export const suggestedProposal = suggestionKind({
  operation: addProposal.name,
  kind: "finding",
  label: "Findings",
  consequence: "It stays on the worklist until you have made the change and closed it under Inbox › Proposals.",
  input,
  async read(_ctx, { text, url }) {
    const after = asTexts({ finding: text, address: url });
    return { subject: idOf("pr", url ?? text), title: "A finding of the agent", before: {}, after };
  },
  async carryOut(ctx, { text, url = null }) {
    const [id, now] = [newId("pr"), ctx.now()];
    const row = { id, text, url, reason: "The agent found this.", receivedAt: now, movedAt: now };
    return { id, writes: ctx.store.insert(proposals, { ...row, state: "accepted", kind: "correction" }) };
  },
  tool: {
    summary:
      "Propose an organisation for the directory, or report something for a person to mend, such as a dead website.",
    input,
    needs: "either",
    instead: ({ organisation }) => organisation && { operation: newProfile.operation, input: organisation },
  },
});
