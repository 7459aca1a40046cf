import { eq, lte } from "drizzle-orm";
import { type Assignment, assignments } from "../../../d1/schema/editorial.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import type { Context, Write } from "../../base/context.ts";
import type { Sweep } from "../../base/parts.ts";
import { after } from "../../base/time.ts";
import { escalate } from "../../governance/approvals/escalations.ts";
import { incidentOf, stillAt, WATCH_MS } from "./assignments.ts";
import { steer } from "./moves.ts";

function reportStuck(ctx: Context, row: Assignment, cause: string, run?: Run): Write {
  const input = { id: row.id };
  return [
    ctx.store.update(assignments, { stuck: cause, dueAt: null }, eq(assignments.id, row.id)),
    escalate(ctx, {
      subject: incidentOf(row),
      title: `"${row.title}" is stuck at the stage ${row.stage}`,
      cause,
      follows: run?.code,
      failingTask: run?.task,
      cure: "Mend the cause and try the stage again, edit the article, or drop it. What earlier stages made is kept.",
      actions: [
        { label: "Try again", operation: "assignment_retry", input },
        { label: "Drop it", operation: "assignment_drop", input },
      ],
    }),
  ];
}

async function tend(ctx: Context, row: Assignment): Promise<Write> {
  if (row.stage === "scheduled") return steer(ctx, row, { type: "amended", byPerson: true });
  const run = await ctx.store.one(runs, eq(runs.id, row.runId ?? ""));
  const alive = run?.state === "queued" || run?.state === "running";
  const cause = run
    ? `The run ${run.id} ended as ${run.state} without finishing the stage: ${run.summary}`
    : "Its run is lost.";
  const lookAgain = ctx.store.update(assignments, { dueAt: after(ctx.now(), WATCH_MS) }, eq(assignments.id, row.id));
  return [stillAt(ctx, row), alive ? lookAgain : reportStuck(ctx, row, cause, run)];
}

/** Lets scheduled articles go on, and tells a person of every stage whose run ended, in whatever way, without moving it. */
export const assignmentSweep: Sweep = {
  due: assignments.dueAt,
  async advance(ctx) {
    const due = await ctx.store.all(assignments, { where: lte(assignments.dueAt, ctx.now()), limit: 20 });
    for (const row of due) await ctx.commit(await tend(ctx, row));
  },
};
