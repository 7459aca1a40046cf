import { and, eq, lte } from "drizzle-orm";
import { type Run, runs } from "../../d1/schema/runs.ts";
import type { Context } from "../base/context.ts";
import { logError, logEvent } from "../base/log.ts";
import type { Sweep } from "../base/parts.ts";
import { messageOf } from "../base/refusal.ts";
import { admitNext, runningRuns } from "./admit.ts";
import { conclude, interrupt, interrupted } from "./conclude.ts";
import { leaseOf, reasonToEnd, underLease } from "./lease.ts";
import { rewakeAt } from "./queue-run.ts";
import { boxId, type Outcome } from "./task.ts";
import { taskOf } from "./tasks.ts";

async function mayGoOn(ctx: Context, run: Run): Promise<boolean> {
  const reason = await reasonToEnd(ctx, run);
  if (reason) await interrupt(ctx, run, reason);
  return !reason;
}

/** Ends those of a task's runs that must end, admits those that may start, and gives all that should now be running. */
export async function tendTask(ctx: Context, task: string): Promise<Run[]> {
  const before = await runningRuns(ctx, task);
  const goOn = await Promise.all(before.map((run) => mayGoOn(ctx, run)));
  const running = before.filter((_, n) => goOn[n]);
  for (let run = await admitNext(ctx, task, running.length); run; run = await admitNext(ctx, task, running.length))
    running.push(run);
  return running;
}

async function attempt(ctx: Context, run: Run, signal: AbortSignal): Promise<Outcome> {
  const task = await taskOf(ctx, run.task);
  if (!task) return { state: "stopped", code: "NO_TASK", summary: "Its playbook is gone." };
  return task.execute(underLease(ctx, run, "task"), run, signal);
}

/** Carries a run that holds a lease through to its outcome. */
export async function executeRun(ctx: Context, run: Run, signal: AbortSignal): Promise<void> {
  const outcome = await attempt(ctx, run, signal).catch(async (error: unknown): Promise<Outcome> => {
    logError("run", error, { owner: ctx.owner, task: run.task, run: run.id });
    await ctx.ports.boxes.destroy(boxId(ctx, run));
    return { state: "failed", code: "ERROR", summary: messageOf(error), transient: true };
  });
  // A task that was refused its writes cannot know why. The row does.
  const wasRefused = outcome.state === "failed" || outcome.code === "SWITCHED_OFF";
  const current = wasRefused ? await ctx.store.one(runs, leaseOf(run)) : undefined;
  const reason = current && (await reasonToEnd(ctx, current));
  const ending = reason ? interrupted(ctx, run, reason) : outcome;
  await conclude(ctx, run, ending);
  logEvent("run", { owner: ctx.owner, task: run.task, run: run.id, state: ending.state, code: ending.code });
}

/** Needs neither queue nor alarm to end a run past its deadline, and wakes every task that has a run overdue. */
export const runSweep: Sweep = {
  due: runs.dueAt,
  async advance(ctx) {
    const due = lte(runs.dueAt, ctx.now());
    const running = await ctx.store.all(runs, { where: and(due, eq(runs.state, "running")) });
    await Promise.all(running.map((run) => mayGoOn(ctx, run)));
    const tasks = await ctx.store.pick(runs, { task: runs.task }, { where: due });
    await ctx.commit(
      ctx.store.update(runs, { dueAt: rewakeAt(ctx, ctx.now()) }, due),
      tasks.map(({ task }) => ({ to: "task", task })),
    );
  },
};
