import { eq, lte } from "drizzle-orm";
import { type Assignment, assignments } from "../../../d1/schema/editorial.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import type { Sweep } from "../../desk/parts.ts";
import { after } from "../../desk/time.ts";
import { escalate } from "../../governance/approvals/escalations.ts";
import { incidentOf, stillAt, WATCH_MS } from "./assignments.ts";
import { steer } from "./moves.ts";

function reportStuck(desk: Desk, row: Assignment, cause: string, run?: Run): Write {
  const input = { id: row.id };
  return [
    desk.store.update(assignments, { stuck: cause, dueAt: null }, eq(assignments.id, row.id)),
    escalate(desk, {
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

async function tend(desk: Desk, row: Assignment): Promise<Write> {
  if (row.stage === "scheduled") return steer(desk, row, { type: "amended", byPerson: true });
  const run = await desk.store.one(runs, eq(runs.id, row.runId ?? ""));
  const alive = run?.state === "queued" || run?.state === "running";
  const cause = run
    ? `The run ${run.id} ended as ${run.state} without finishing the stage: ${run.summary}`
    : "Its run is lost.";
  const lookAgain = desk.store.update(assignments, { dueAt: after(desk.now(), WATCH_MS) }, eq(assignments.id, row.id));
  return [stillAt(desk, row), alive ? lookAgain : reportStuck(desk, row, cause, run)];
}

/** Lets scheduled articles go on, and tells a person of every stage whose run ended, in whatever way, without moving it. */
export const assignmentSweep: Sweep = {
  due: assignments.dueAt,
  async advance(desk) {
    const due = await desk.store.all(assignments, { where: lte(assignments.dueAt, desk.now()), limit: 20 });
    for (const row of due) await desk.commit(await tend(desk, row));
  },
};
