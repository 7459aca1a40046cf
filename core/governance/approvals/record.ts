import type { Approval } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import type { ApprovalKind, Outcome } from "./approval.ts";
import { changesIn } from "./changes.ts";
import type { View } from "./view.ts";

/** What a person did with it; nothing if nobody has decided it. */
export function outcomeOf(kind: ApprovalKind, decided: Pick<Approval, "state" | "note" | "edit">): Outcome | undefined {
  const { state, edit } = decided;
  if (state !== "approved" && state !== "rejected") return undefined;
  const approved = !kind.reject ? "Acknowledged" : edit === null ? "Approved" : "Approved with edits";
  return kind.outcome?.(decided) ?? { word: state === "approved" ? approved : "Rejected" };
}

/** What is proposed, or once a person has edited it, what they made of it. */
export async function viewOf(ctx: Context, kind: ApprovalKind, { payload, edit, decidedAt }: Approval): Promise<View> {
  const proposed = kind.payload.parse(payload);
  if (decidedAt === null) return kind.show(ctx, proposed);
  if (edit === null) return { ...(await kind.show(ctx, proposed)), question: undefined, choices: undefined };
  if (kind.showEdited) return kind.showEdited(ctx, proposed);
  const { blocks, editable = "" } = await kind.show(ctx, proposed);
  return {
    blocks: [
      { type: "text", label: "As it was approved", text: edit },
      { type: "changes", label: "What the edit changed", changes: changesIn(editable, edit) },
      ...blocks.map((block) => ({ ...block, label: `As proposed: ${block.label}`, folded: true })),
    ],
  };
}
