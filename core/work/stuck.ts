import { and, eq, inArray, isNotNull, like, lt, or, type SQL, sql } from "drizzle-orm";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { troubles } from "../../d1/schema/troubles.ts";
import { among } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import type { Relief } from "../base/waiting.ts";
import { current, endItems, endTroublesWhere, reportTrouble } from "../governance/troubles/troubles.ts";
import type { RunEnding } from "../runs/conclude.ts";
import { failureOf, outageOf } from "../runs/failures.ts";
import { eventRunId } from "../runs/queue-run.ts";
import { IDLE, type Outcome } from "../runs/task.ts";
import { type Flow, type FlowRow, move, setIfUnmoved } from "./flow.ts";

/** How often a task's slots start a stuck stage again. */
const MAX_RETRIES = 2;
const RETRIED_AT_ONCE = 20;

type Ended = Pick<Run, "id" | "task" | "state" | "code" | "summary">;

const troubleOf = ({ stuck }: Flow, subject?: string) => ({ kind: stuck?.kind ?? "", subject });

/** Matches the rows that are stuck, and whose trouble meets this condition. */
export function isStuck(ctx: Context, flow: Flow, where?: SQL): SQL {
  return inArray(flow.table.id, ctx.store.select(troubles, troubles.subject, and(current(troubleOf(flow)), where)));
}

/** Tells a person of a row whose run has ended, in whatever way, without moving it. */
export function reportStuck<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, row: Row, run?: Ended): Unconditional {
  const { table, stuck } = flow;
  if (!stuck) return undefined;
  const key = troubleOf(flow, row.id);
  const cause = run?.code ?? "";
  const failure = run && failureOf(run.task, cause);
  const movedMeanwhile = sql`not ${ctx.store.exists(table, and(eq(table.id, row.id), eq(table.step, row.step)))}`;
  return [
    setIfUnmoved(ctx, flow, row, { dueAt: stuck.until?.(ctx, row) ?? null }),
    reportTrouble(ctx, {
      ...key,
      ...stuck.words(row),
      cause,
      detail: run ? `Its run ended as ${run.state} without finishing the stage: ${run.summary}` : "Its run is lost.",
      runId: run?.id,
      lasting: true,
      follows: failure && [failure, outageOf(cause)],
    }),
    endTroublesWhere(ctx, and(current({ ...key, cause }), movedMeanwhile), "obsolete"),
    // The row's trouble takes the place of the run's.
    run && endItems(ctx, { ...failureOf(run.task) }, [row.id], "obsolete"),
  ];
}

function flowsOf(ctx: Context, task: string): Flow[] {
  const hasTask = ({ stages }: Flow) =>
    Object.values(stages).some((stage) => stage && "task" in stage && stage.task === task);
  return ctx.parts("flows").filter(hasTask);
}

/** The row that waits for this very run. */
export async function rowOfRun<Row extends FlowRow>(
  ctx: Context,
  { table }: Flow<Row>,
  run: Pick<Run, "id" | "subject">,
): Promise<Row | undefined> {
  return (await ctx.store.one(table, and(eq(table.id, run.subject ?? ""), eq(table.runId, run.id)))) as Row | undefined;
}

export const stageEnding: RunEnding = async (ctx, run, ended) => {
  if (ended.state === "queued" || !run.subject) return undefined;
  const report = async (flow: Flow) => {
    const row = await rowOfRun(ctx, flow, run);
    return row && reportStuck(ctx, flow, row, { ...run, ...ended });
  };
  return Promise.all(flowsOf(ctx, run.task).map(report));
};

/** Lets go of the failed runs that this may have mended. The sweep then starts their stages again. */
export function resumeStuck(ctx: Context, { codes = [], task }: Relief): Unconditional {
  const mended = or(among(troubles.cause, codes), task ? like(troubles.runId, eventRunId(task, "%")) : undefined);
  return ctx
    .parts("flows")
    .map(
      (flow) =>
        flow.stuck && ctx.store.update(flow.table, { runId: null, dueAt: ctx.now() }, isStuck(ctx, flow, mended)),
    );
}

const worthRetrying = (ctx: Context, flow: Flow) => and(isStuck(ctx, flow), lt(flow.table.retries, MAX_RETRIES));

/** For the `hasWork` of a task whose slots start stuck stages again. */
export function hasStuckStages(ctx: Context, flow: Flow): SQL[] {
  return [ctx.store.exists(flow.table, worthRetrying(ctx, flow))];
}

/** What a run without a subject does. A slot gives up on a stage after some tries, and a run by hand never does. */
export async function retryStuck(ctx: Context, flow: Flow, run: Run): Promise<Outcome> {
  const where = run.trigger === "schedule" ? worthRetrying(ctx, flow) : isStuck(ctx, flow);
  const rows = (await ctx.store.all(flow.table, { where, limit: RETRIED_AT_ONCE })) as unknown as FlowRow[];
  for (const row of rows) await ctx.commit(move(ctx, flow, row, { retries: row.retries + 1 }));
  return rows.length === 0 ? IDLE : { state: "done", summary: `Stuck stages started again: ${rows.length}.` };
}

/** Why a row does not move: a person has to act (`stuck`), or its run is held back and goes on by itself (`waits`). */
export interface Holdup {
  stuck: string | null;
  waits: string | null;
}

/** Adds to rows why they do not move, as it is now. */
export async function withHoldups<Row extends FlowRow>(
  ctx: Context,
  flow: Flow,
  rows: Row[],
): Promise<(Row & Holdup)[]> {
  const runIds = rows.flatMap(({ runId }) => runId ?? []);
  const ids = rows.map(({ id }) => id);
  const [stuck, held] = await Promise.all([
    ctx.store.all(troubles, { where: and(current(troubleOf(flow)), among(troubles.subject, ids)) }),
    ctx.store.all(runs, { where: and(among(runs.id, runIds), eq(runs.state, "queued"), isNotNull(runs.code)) }),
  ]);
  return rows.map((row) => ({
    ...row,
    stuck: stuck.find(({ subject }) => subject === row.id)?.detail ?? null,
    waits: held.find(({ id }) => id === row.runId)?.summary ?? null,
  }));
}

export async function withHoldup<Row extends FlowRow>(ctx: Context, flow: Flow, row: Row): Promise<Row & Holdup> {
  return (await withHoldups(ctx, flow, [row]))[0] ?? { ...row, stuck: null, waits: null };
}
