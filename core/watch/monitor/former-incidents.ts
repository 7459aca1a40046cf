import { and, eq, gt, isNull, like, or, type SQL, sql } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { faults } from "../../../d1/schema/watch.ts";
import type { Desk } from "../../desk/desk.ts";
import { clearIncident, escalation } from "../../governance/approvals/escalations.ts";
import { anyKnown, type Check } from "../faults.ts";

const TRAFFIC = "traffic";

function mended({ store }: Desk): SQL | undefined {
  const { kind, subject, createdAt, decidedAt } = approvals;
  const itsTask = eq(runs.task, sql`replace(${subject}, 'failing:', '')`);
  return and(
    eq(kind, escalation.kind),
    isNull(decidedAt),
    or(like(subject, "failing:%"), eq(subject, TRAFFIC)),
    store.exists(runs, and(itsTask, eq(runs.state, "done"), gt(runs.endedAt, createdAt))),
  );
}

/** A database or backup of version 0.1.0 holds a failing task's incident under another subject. The task's success ends it too. */
export const checkFormerIncidents: Check = {
  signs: (desk) => [desk.store.exists(approvals, mended(desk)), anyKnown(desk, TRAFFIC)],
  async look(desk) {
    const over = await desk.store.pick(approvals, { subject: approvals.subject }, { where: mended(desk) });
    return [
      over.map(({ subject }) => clearIncident(desk, subject)),
      desk.store.delete(faults, eq(faults.subject, TRAFFIC)),
    ];
  },
};
