import { and, eq, lte } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import type { Sweep } from "../../desk/parts.ts";
import { after, HOUR } from "../../desk/time.ts";
import { nextDigestAt } from "../notifications/digest-time.ts";

/** Reminds once, then parks. Time alone never approves and never discards. */
export const approvalSweep: Sweep = {
  due: approvals.dueAt,
  advance(desk) {
    const due = (reminded: boolean) => and(lte(approvals.dueAt, desk.now()), eq(approvals.reminded, reminded));
    const parkAt = after(desk.now(), desk.settings.approvals.parkAfterHours * HOUR);
    return desk.commit(
      desk.store.update(approvals, { state: "parked", dueAt: null, notifyAt: null }, due(true)),
      desk.store.update(approvals, { reminded: true, dueAt: parkAt, notifyAt: nextDigestAt(desk) }, due(false)),
    );
  },
};
