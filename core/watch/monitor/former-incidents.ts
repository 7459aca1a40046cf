import { and, eq, gt, isNull, like, or, type SQL, sql } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { faults } from "../../../d1/schema/watch.ts";
import type { Context } from "../../base/context.ts";
import { clearIncident, escalation } from "../../governance/approvals/escalations.ts";
import { anyKnown, type Check } from "../faults.ts";

const TRAFFIC = "traffic";

function mended({ store }: Context): SQL | undefined {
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
  hasWork: (ctx) => [ctx.store.exists(approvals, mended(ctx)), anyKnown(ctx, TRAFFIC)],
  async look(ctx) {
    const over = await ctx.store.pick(approvals, { subject: approvals.subject }, { where: mended(ctx) });
    return [
      over.map(({ subject }) => clearIncident(ctx, subject)),
      ctx.store.delete(faults, eq(faults.subject, TRAFFIC)),
    ];
  },
};
