import { and, eq } from "drizzle-orm";
import { type Approval, allowances, approvals } from "../../../d1/schema/governance.ts";
import { plus } from "../../../d1/store.ts";
import { audited } from "../../base/audit.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { rowSweep } from "../../base/parts.ts";
import { refused } from "../../base/refusal.ts";
import { KILL_SWITCH, whileOn } from "../../base/switches.ts";
import { askIfFull } from "../approvals/approval.ts";
import { carryOutDecision, findApproval } from "../approvals/decide.ts";
import { allowanceFor, type Granted, isResting } from "./allowance.ts";
import { isSample } from "./record.ts";

/** Counts one more piece of work, unless the allowance has ended or counted another since it was read. */
function counting(ctx: Context, { id, seen }: Granted): Write {
  const asRead = and(eq(allowances.id, id), eq(allowances.seen, seen));
  return [
    onlyIf(ctx.store.exists(allowances, asRead), "CHANGED", "The allowance changed a moment ago."),
    ctx.store.update(allowances, { seen: plus(allowances.seen, 1) }, asRead),
  ];
}

/** Whether the allowance has approved it. Whatever would refuse a person's approval refuses this one. */
async function approveUnder(ctx: Context, allowance: Granted, approval: Approval): Promise<boolean> {
  const found = await findApproval(ctx, approval.id);
  if (refused(found)) return false;
  const acting = ctx.as({ kind: "allowance", id: allowance.kind });
  const entry = audited(acting, "approval_decide", approval.id, "OK", "decision: approve");
  const guarded = acting.withOnce([whileOn(ctx, [KILL_SWITCH]), counting(ctx, allowance), entry]);
  return !refused(await carryOutDecision(guarded, found, { decision: "approve" }));
}

/** Work that an allowance could cover is approved under it, or left to a person. */
export const allowanceSweep = rowSweep(approvals, approvals.allowanceDueAt, async (ctx, approval) => {
  const granted = await allowanceFor(ctx, approval);
  const allowance = granted && !(await isResting(ctx, granted)) ? granted : undefined;
  const sampled = allowance && isSample(allowance.seen);
  if (allowance && !sampled && (await approveUnder(ctx, allowance, approval))) return;
  const isDue = and(eq(approvals.id, approval.id), eq(approvals.allowanceDueAt, approval.allowanceDueAt ?? ctx.now()));
  await ctx.commit(
    sampled && [onlyIf(ctx.store.exists(approvals, isDue), "CHANGED", "It was dealt with."), counting(ctx, allowance)],
    ctx.store.update(approvals, { allowanceDueAt: null }, isDue),
    askIfFull(ctx, approval.kind),
  );
});
