import { and, eq } from "drizzle-orm";
import { type Approval, approvals } from "../../../d1/schema/governance.ts";
import type { Context } from "../../base/context.ts";
import { rowSweep } from "../../base/parts.ts";
import { after, DAY, HOUR } from "../../base/time.ts";
import { nextDigestAt } from "../notifications/digest-time.ts";

/** So many days before a deadline there is a reminder. From the deadline on there is one each day. */
const DAYS_BEFORE = [14, 7, 3, 1, 0];
/** From here on a reminder alerts by itself. */
const ALERT_WITHIN_MS = 3 * DAY;

export function nextReminder(deadline: Date, now: Date): Date {
  return DAYS_BEFORE.map((days) => after(deadline, -days * DAY)).find((at) => at > now) ?? after(now, DAY);
}

function reminded(ctx: Context, { deadline, reminded }: Approval): Partial<Approval> {
  const now = ctx.now();
  if (deadline) {
    const dueAt = nextReminder(deadline, now);
    return after(deadline, -ALERT_WITHIN_MS) <= now
      ? { dueAt, urgent: true, reminded: false, notifyAt: now }
      : { dueAt, reminded: true, notifyAt: nextDigestAt(ctx) };
  }
  if (reminded) return { state: "parked", dueAt: null, notifyAt: null };
  const parkAt = after(now, ctx.settings.approvals.parkAfterHours * HOUR);
  return { reminded: true, dueAt: parkAt, notifyAt: nextDigestAt(ctx) };
}

/** Reminds once, then parks. What has a deadline is never parked. Time alone never approves and never discards. */
export const approvalSweep = rowSweep(approvals, approvals.dueAt, (ctx, row) => {
  const asRead = and(eq(approvals.id, row.id), eq(approvals.dueAt, row.dueAt ?? ctx.now()));
  return ctx.commit(ctx.store.update(approvals, reminded(ctx, row), asRead));
});
