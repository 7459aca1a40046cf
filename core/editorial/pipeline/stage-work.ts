import type { Assignment } from "../../../d1/schema/editorial.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import type { Outcome } from "../../runs/task.ts";
import { runStage } from "../../work/driver.ts";
import { rowOfRun } from "../../work/stuck.ts";
import type { Changes } from "./assignments.ts";
import { advance, articleFlow } from "./moves.ts";
import type { Event } from "./stages.ts";

/** What a stage made. It is stored in one batch with the move to the next stage. */
export interface Made {
  summary: string;
  event?: Event;
  changes?: Changes;
  writes?: Write;
}

/** The assignment that waits for this very run. */
export function assignmentOfRun(ctx: Context, run: Run): Promise<Assignment | undefined> {
  return rowOfRun<Assignment>(ctx, articleFlow, run);
}

/** A batch may take a day, so a planned article stops waiting for batches this long before it is to go live. */
const LEAD_MS = 2 * DAY;

/** The `canWait` of an article's roles. */
export async function isPlanned(ctx: Context, run: Run): Promise<boolean> {
  const row = await assignmentOfRun(ctx, run);
  return Boolean(row?.progress.planned && !(row.goLiveAt && row.goLiveAt < after(ctx.now(), LEAD_MS)));
}

function handedIn(ctx: Context, row: Assignment, { event, changes, writes }: Made): Write | Refusal {
  const moves = advance(ctx, row, event ?? { type: "passed" }, changes);
  return refused(moves) ? moves : [writes, moves];
}

/** For a session's tool, which hands in while its run goes on. */
export async function handIn(ctx: Context, row: Assignment, made: Made): Promise<Refusal | undefined> {
  const writes = handedIn(ctx, row, made);
  return refused(writes) ? writes : ctx.commit(writes);
}

export function workStage(
  ctx: Context,
  run: Run,
  work: (row: Assignment) => Promise<Made | Refusal>,
): Promise<Outcome> {
  return runStage<Assignment>(ctx, articleFlow, run, async (row) => {
    const made = await work(row);
    return refused(made) ? made : { summary: made.summary, handIn: (fresh) => handedIn(ctx, fresh, made) };
  });
}
