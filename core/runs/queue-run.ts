import { and, eq, like, type SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { among, type NewRow } from "../../d1/store.ts";
import type { Desk, Write } from "../desk/desk.ts";
import { after, MINUTE } from "../desk/time.ts";

/** When the tick should wake a run again, should the wake that is sent now get lost. */
export function rewakeAt(desk: Desk, notBefore: Date): Date {
  return notBefore > desk.now() ? notBefore : after(desk.now(), MINUTE);
}

export function queuedRun(
  desk: Desk,
  run: Pick<Run, "id" | "task" | "trigger" | "at"> & { subject?: string },
): NewRow<typeof runs> {
  return { ...run, state: "queued", notBefore: run.at, dueAt: rewakeAt(desk, run.at) };
}

export function eventRunId(task: string, event: string): string {
  return `${task}:${event}`;
}

/** Queues one run for an event, however often that event is reported. `subject` is what the run is about. */
export function queueRun(
  desk: Desk,
  task: string,
  event: string,
  options: { subject?: string; at?: Date } = {},
): Write {
  const run = queuedRun(desk, {
    id: eventRunId(task, event),
    task,
    trigger: "event",
    subject: options.subject,
    at: options.at ?? desk.now(),
  });
  return [desk.store.insert(runs, run), { to: "task", task }];
}

/** For a run that ends with work left over. */
export function queueFollowUp(desk: Desk, run: Run): Write {
  return queueRun(desk, run.task, `after-${run.seq}`);
}

export const IS_FOLLOW_UP = like(runs.id, eventRunId("%", "after-%"));

/** Holds if a run about this subject is queued or running. */
export function inHand(desk: Desk, subject: SQLiteColumn): SQL {
  return desk.store.exists(runs, and(eq(runs.subject, subject), among(runs.state, ["queued", "running"])));
}
