import { and, eq, like, type SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { among, type NewRow } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { after, MINUTE } from "../base/time.ts";

/** When the tick should wake a run again, should the wake that is sent now get lost. */
export function rewakeAt(ctx: Context, notBefore: Date): Date {
  return notBefore > ctx.now() ? notBefore : after(ctx.now(), MINUTE);
}

export function queuedRun(
  ctx: Context,
  run: Pick<Run, "id" | "task" | "trigger" | "at"> & { subject?: string; hurried?: boolean },
): NewRow<typeof runs> {
  return { ...run, state: "queued", notBefore: run.at, dueAt: rewakeAt(ctx, run.at) };
}

export function eventRunId(task: string, event: string): string {
  return `${task}:${event}`;
}

/** Queues one run for an event, however often that event is reported. `subject` is what the run is about. */
export function queueRun(
  ctx: Context,
  task: string,
  event: string,
  options: { subject?: string; at?: Date; hurried?: boolean } = {},
): Unconditional {
  const run = queuedRun(ctx, {
    id: eventRunId(task, event),
    task,
    trigger: "event",
    subject: options.subject,
    hurried: options.hurried,
    at: options.at ?? ctx.now(),
  });
  return [ctx.store.insert(runs, run), { to: "task", task }];
}

/** For a run that ends with work left over. */
export function queueFollowUp(ctx: Context, run: Run): Unconditional {
  return queueRun(ctx, run.task, `after-${run.seq}`, { hurried: run.hurried });
}

export const IS_FOLLOW_UP = like(runs.id, eventRunId("%", "after-%"));

/** Holds if a run about this subject is queued or running. */
export function inHand(ctx: Context, subject: SQLiteColumn): SQL {
  return ctx.store.exists(runs, and(eq(runs.subject, subject), among(runs.state, ["queued", "running"])));
}
