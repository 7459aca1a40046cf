import { and, eq, type SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { NewRow, OwnedTable } from "../../d1/store.ts";
import type { Context, Precondition, Unconditional, Write } from "../base/context.ts";
import type { Refusal } from "../base/refusal.ts";
import { after, MINUTE } from "../base/time.ts";
import { type Proposal, requestApproval, voidApproval } from "../governance/approvals/approval.ts";
import { endTrouble, type Trouble } from "../governance/troubles/troubles.ts";
import { wakeRunOf } from "../model/batches/rows.ts";
import { eventRunId, queueRun } from "../runs/queue-run.ts";

/** A run's end is noticed at once. This look is for one that was stopped before it began, or lost in a restore. */
export const LOOK_MS = 5 * MINUTE;

export type FlowTable = OwnedTable & Record<"id" | "step" | "runId" | "retries" | "dueAt", SQLiteColumn>;

/** What the driver keeps in each row. */
export interface FlowRow {
  id: string;
  step: number;
  runId: string | null;
  retries: number;
  dueAt: Date | null;
}

/** What a stage waits for. One that is left out of the table waits for a person, or is the end. */
export type Stage<Row> =
  /** A run of this task, which starts at once or at `startAt`. What holds the run back is the row's cause to wait. */
  | { task: string; startAt?(ctx: Context, row: Row): Date | null }
  /** A decision of this kind. */
  | { approval: string }
  /** A time. What follows then is for `onTime` to say. */
  | { until(ctx: Context, row: Row): Date | null };

/** A table whose rows pass through stages. The area decides where an event leads, and the driver does all else. */
export interface Flow<Row extends FlowRow = FlowRow, Name extends string = string> {
  table: FlowTable;
  stageOf(row: Row): Name;
  stages: Partial<Record<Name, Stage<Row>>>;
  /** The refusal of a change that another came before. */
  moved: Refusal;
  /** What else must be as it was read, besides the step. */
  unchanged?(row: Row): SQL | undefined;
  /** What an approval stage asks. Without a payload, the move that enters the stage asks by itself. */
  question?(row: Row): Pick<Proposal<unknown>, "subject"> | Proposal<unknown>;
  /** Written when a stage is entered. */
  onEnter?(ctx: Context, row: Row): Write;
  /** For a flow with tasks: the trouble of a row whose run has ended without moving it. */
  stuck?: {
    kind: string;
    words(row: Row): Pick<Trouble, "title" | "cure" | "actions" | "urgent" | "weight">;
    /** A time to wait for while it is stuck. */
    until?(ctx: Context, row: Row): Date;
  };
}

declare module "../base/parts.ts" {
  interface Parts {
    flows: Flow;
  }
}

export function stageAt<Row extends FlowRow>(flow: Flow<Row>, row: Row): Stage<Row> | undefined {
  return flow.stages[flow.stageOf(row)];
}

function asRead<Row extends FlowRow>({ table, ...flow }: Flow<Row>, row: Row): SQL | undefined {
  return and(eq(table.id, row.id), eq(table.step, row.step), flow.unchanged?.(row));
}

/** Refuses a change unless the row is as it was read. */
export function stillAt<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, row: Row): Precondition {
  return { holds: ctx.store.exists(flow.table, asRead(flow, row)), otherwise: flow.moved };
}

/** Changes a row if it is as it was read, and otherwise does nothing. */
export function setIfUnmoved<Row extends FlowRow>(
  ctx: Context,
  flow: Flow<Row>,
  row: Row,
  set: Partial<Row> | Partial<FlowRow>,
): Unconditional {
  return ctx.store.update(flow.table, set, asRead(flow, row));
}

/** Changes a row where it stands. A run that is under way goes on. */
export function amend<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, row: Row, set: Partial<Row>): Write {
  return [stillAt(ctx, flow, row), setIfUnmoved(ctx, flow, row, set)];
}

/** The driver's fields for a row that enters its stage, and the writes that start what it waits for. */
function enter<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, before: Row): { fields: FlowRow; writes: Write } {
  const stage = stageAt(flow, before);
  const { id, retries } = before;
  const fields: FlowRow = { id, retries, step: before.step + 1, runId: null, dueAt: null };
  let start: Write;
  if (stage && "task" in stage) {
    const event = `${id}-${fields.step}`;
    const at = stage.startAt?.(ctx, before) ?? ctx.now();
    Object.assign(fields, { runId: eventRunId(stage.task, event), dueAt: after(at, LOOK_MS) });
    start = queueRun(ctx, stage.task, event, { subject: id, at });
  } else if (stage && "until" in stage) fields.dueAt = stage.until(ctx, before);
  else if (stage) start = ask(ctx, flow, { ...before, ...fields }, stage.approval);
  return { fields, writes: [start, flow.onEnter?.(ctx, { ...before, ...fields })] };
}

function ask<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, row: Row, approval: string): Write {
  const kind = ctx.parts("approvalKinds").find((one) => one.kind === approval);
  const question = flow.question?.(row);
  return kind && question && "payload" in question && requestApproval(ctx, kind, question);
}

/** If a row moves on while its run waits for a batch, that run finds it gone and ends, which cancels the batch. */
function release(ctx: Context, { runId }: FlowRow, task: string): Write {
  const isOwnMove = "run" in ctx.actor && ctx.actor.run.id === runId;
  return runId !== null && !isOwnMove && wakeRunOf(ctx, { runId, task });
}

function leave<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, row: Row): Write {
  const stage = stageAt(flow, row);
  if (!stage || "until" in stage) return undefined;
  if ("task" in stage)
    return [flow.stuck && endTrouble(ctx, { kind: flow.stuck.kind, subject: row.id }), release(ctx, row, stage.task)];
  return voidApproval(ctx, { kind: stage.approval }, flow.question?.(row).subject ?? row.id);
}

/** Adds a row, at its first stage. What is left out gets its column's default, which no stage may need to start. */
export function begin<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, given: Partial<Row> & { id: string }): Write {
  const row = { ...given, step: 0, runId: null, retries: 0, dueAt: null } as Row;
  const { fields, writes } = enter(ctx, flow, row);
  return [ctx.store.insert(flow.table, { ...row, ...fields } as NewRow<FlowTable>), writes];
}

/** Takes a row to the stage that these changes put it at, unless it has moved since it was read. Without any, its stage starts again. */
export function move<Row extends FlowRow>(ctx: Context, flow: Flow<Row>, row: Row, changes: Partial<Row> = {}): Write {
  const { fields, writes } = enter(ctx, flow, { ...row, retries: 0, ...changes });
  return [amend(ctx, flow, row, { ...changes, ...fields }), leave(ctx, flow, row), writes];
}
