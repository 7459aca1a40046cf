import { eq } from "drizzle-orm";
import { type Run, runs } from "../../d1/schema/runs.ts";
import type { Context, Write } from "../base/context.ts";
import { rowSweep, type Sweep } from "../base/parts.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { after } from "../base/time.ts";
import { TRANSIENT_CODES } from "../model/ask.ts";
import { IDLE, type Outcome, refusedOutcome } from "../runs/task.ts";
import { type Flow, type FlowRow, LOOK_MS, move, setIfUnmoved, stageAt, stillAt } from "./flow.ts";
import { reportStuck, rowOfRun, withHoldup } from "./stuck.ts";

const PASSING_CODES = [...TRANSIENT_CODES, "CHANGED", "BUSY", "IMAGES_UNAVAILABLE"];

/** An area's say about a row that is due. Without writes, or with a refusal, the row is looked at again a little later. */
interface Reactions<Row> {
  /** Asked first, at every stage. Its writes take the place of what the stage would do. */
  overrule?(ctx: Context, row: Row): Promise<Write | Refusal>;
  /** The time that it waited for has come. */
  onTime?(ctx: Context, row: Row): Promise<Write | Refusal> | Write | Refusal;
}

type Next = Promise<Write | Refusal>;

async function watchRun<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, on: Reactions<Row>, row: Row): Next {
  if (row.runId === null) return move(ctx, flow, row);
  const run = await ctx.store.one(runs, eq(runs.id, row.runId));
  if (run?.state === "queued" || run?.state === "running") return undefined;
  const known = flow.stuck?.until && (await withHoldup(ctx, flow, row)).stuck !== null;
  return known ? on.onTime?.(ctx, row) : [stillAt(ctx, flow, row), reportStuck(ctx, flow, row, run)];
}

async function look<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, on: Reactions<Row>, row: Row): Promise<void> {
  const stage = stageAt(flow, row);
  const waits = stage !== undefined && !("approval" in stage);
  // Put off first, so that a row which ends the process cannot end every tick.
  const putOff = setIfUnmoved(ctx, flow, row, { dueAt: waits ? after(ctx.now(), LOOK_MS) : null });
  if (await ctx.commit(stillAt(ctx, flow, row), putOff)) return;
  const writes =
    (await on.overrule?.(ctx, row)) ??
    (waits && (await ("task" in stage ? watchRun(ctx, flow, on, row) : on.onTime?.(ctx, row))));
  if (writes && !refused(writes)) await ctx.commit(writes);
}

/** An area lists this among its sweeps, and the flow itself among its flows. */
export function flowSweep<Row extends FlowRow>(flow: Flow<Row>, on: Reactions<Row> = {}): Sweep {
  return rowSweep(flow.table, flow.table.dueAt, (ctx, row) => look(ctx, flow, on, row as unknown as Row));
}

/** What a stage's run has made. */
export interface Made<Row> {
  summary: string;
  /** The move to the next stage, with all that is stored in its batch. It is given the row as it is by then. */
  handIn(row: Row): Write | Refusal | Promise<Write | Refusal>;
}

/** Does a stage's work, if a row still waits for this run. */
export async function runStage<Row extends FlowRow>(
  ctx: Context,
  flow: Flow<Row>,
  run: Run,
  work: (row: Row) => Promise<Made<Row> | Refusal>,
): Promise<Outcome> {
  const failure = (no: Refusal) => refusedOutcome(ctx, no, PASSING_CODES.includes(no.code));
  const row = await rowOfRun(ctx, flow, run);
  if (!row) return IDLE;
  const made = await work(row);
  if (refused(made)) return failure(made);
  const fresh = await rowOfRun(ctx, flow, run);
  const writes = fresh && (await made.handIn(fresh));
  const no = refused(writes) ? writes : fresh && (await ctx.commit(writes));
  if (fresh && !no) return { state: "done", summary: made.summary };
  return no && (await rowOfRun(ctx, flow, run))
    ? failure(no)
    : { state: "done", code: "OVERTAKEN", summary: "It was changed or given up meanwhile." };
}
