import { and, eq, lte } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import type { Sweep } from "../../base/parts.ts";
import { after, HOUR } from "../../base/time.ts";
import { nextDigestAt } from "../notifications/digest-time.ts";

/** Reminds once, then parks. Time alone never approves and never discards. */
export const approvalSweep: Sweep = {
  due: approvals.dueAt,
  advance(ctx) {
    const due = (reminded: boolean) => and(lte(approvals.dueAt, ctx.now()), eq(approvals.reminded, reminded));
    const parkAt = after(ctx.now(), ctx.settings.approvals.parkAfterHours * HOUR);
    return ctx.commit(
      ctx.store.update(approvals, { state: "parked", dueAt: null, notifyAt: null }, due(true)),
      ctx.store.update(approvals, { reminded: true, dueAt: parkAt, notifyAt: nextDigestAt(ctx) }, due(false)),
    );
  },
};
