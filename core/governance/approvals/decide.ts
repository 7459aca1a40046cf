import { and, eq } from "drizzle-orm";
import { type Approval, approvals } from "../../../d1/schema/governance.ts";
import { hasRole } from "../../base/actor.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { trackDecision } from "../autonomy/earn.ts";
import { type ApprovalKind, closed } from "./approval.ts";
import { outcomeOf } from "./record.ts";

export interface Decision {
  id: string;
  hash: string;
  decision: "approve" | "reject";
  note?: string;
  edit?: string;
}

export async function findApproval(
  ctx: Context,
  id: string,
): Promise<{ approval: Approval; kind: ApprovalKind } | Refusal> {
  const approval = await ctx.store.one(approvals, eq(approvals.id, id));
  const kind = ctx.parts("approvalKinds").find(({ kind }) => kind === approval?.kind);
  return approval && kind ? { approval, kind } : notFound("approval", id);
}

function decisionRefusal(
  ctx: Context,
  approval: Approval,
  kind: ApprovalKind,
  { hash, decision }: Decision,
): Refusal | undefined {
  if (!hasRole(ctx.actor, kind.role)) return refusal("FORBIDDEN", `This decision needs the ${kind.role} role.`);
  if (approval.state === "parked") return refusal("PARKED", "This was parked. Reopen it, then decide.");
  if (approval.state === "void" || approval.hash !== hash)
    return refusal("CHANGED", "This has changed since it was shown. Look again.");
  if (approval.state !== "open") return refusal("ALREADY_DECIDED", `This was already ${approval.state}.`);
  if (decision === "reject" && !kind.reject) return refusal("INVALID_INPUT", "This can only be acknowledged.");
}

type Decided = { state: "approved" | "rejected"; message: string };

/** Records a person's decision and carries it out. */
export async function decide(ctx: Context, input: Decision): Promise<Decided | Refusal> {
  const found = await findApproval(ctx, input.id);
  if (refused(found)) return found;
  return decisionRefusal(ctx, found.approval, found.kind, input) ?? carryOutDecision(ctx, found, input);
}

/** In one transaction, and once. The caller has made sure that this actor may decide. */
export async function carryOutDecision(
  ctx: Context,
  { approval, kind }: { approval: Approval; kind: ApprovalKind },
  input: Omit<Decision, "id" | "hash">,
): Promise<Decided | Refusal> {
  const payload = kind.payload.parse(approval.payload);
  const state = input.decision === "approve" ? "approved" : "rejected";
  const writes = await (state === "approved"
    ? kind.approve(ctx, payload, input.edit)
    : kind.reject?.(ctx, payload, input.note ?? ""));
  if (refused(writes)) return writes;

  const stillOpen = and(eq(approvals.id, approval.id), eq(approvals.state, "open"));
  const decided = {
    ...closed(ctx),
    note: input.note || null,
    edit: state === "approved" && input.edit !== undefined ? (kind.showEdited ? "" : input.edit) : null,
  };
  const tracked = await trackDecision(ctx, kind, approval, decided.edit === null ? state : "edited");
  const lost = await ctx.commit(
    onlyIf(ctx.store.exists(approvals, stillOpen), "ALREADY_DECIDED", "Somebody else decided this a moment ago."),
    ctx.store.update(approvals, { state, ...decided }, stillOpen),
    writes,
    tracked,
  );
  const { word, follows } = outcomeOf(kind, { state, ...decided }) ?? {};
  return lost ?? { state, message: `${word}: ${approval.title}${follows ? ` — ${follows}` : ""}` };
}
