import { randomBytes } from "node:crypto";
import { and, count, desc, eq, gt, isNull, lt, lte, ne, notInArray, or, sql } from "drizzle-orm";
import { type Run, runs } from "../../d1/schema/runs.ts";
import { type Context, onlyIf } from "../base/context.ts";
import { KILL_SWITCH, switchRefusal, whileOn } from "../base/switches.ts";
import { after, HOUR, MINUTE } from "../base/time.ts";
import { toMicro } from "../model/prices.ts";
import { rewakeAt } from "./queue-run.ts";
import { type Task, taskSwitch } from "./task.ts";
import { taskOf } from "./tasks.ts";

/** How often a run that waits for a switch looks again by itself. */
const HELD_MS = 15 * MINUTE;

const inState = (task: string, state: Run["state"]) => and(eq(runs.task, task), eq(runs.state, state));

export function runningRuns(ctx: Context, task: string): Promise<Run[]> {
  return ctx.store.all(runs, { where: inState(task, "running") });
}

export async function switchesOf(ctx: Context, task: Task): Promise<string[]> {
  return (await task.switches?.(ctx)) ?? [KILL_SWITCH, taskSwitch(task.name)];
}

/** When the task's runs per hour allow the next one; undefined if they do now. Runs that found no work do not count. */
async function rateLimitedUntil(ctx: Context, task: Task): Promise<Date | undefined> {
  const where = and(
    eq(runs.task, task.name),
    gt(runs.startedAt, after(ctx.now(), -HOUR)),
    ne(runs.state, "idle"),
    ne(runs.state, "queued"),
  );
  const { runsPerHour } = task.limits;
  const recent = await ctx.store.pick(
    runs,
    { startedAt: runs.startedAt },
    { where, orderBy: desc(runs.startedAt), limit: runsPerHour },
  );
  const oldest = recent[runsPerHour - 1]?.startedAt;
  return oldest ? after(oldest, HOUR) : undefined;
}

export async function grantLease(ctx: Context, task: Task, run: Run, switches: string[]): Promise<Run | undefined> {
  const now = ctx.now();
  const granted = {
    state: "running" as const,
    lease: randomBytes(24).toString("hex"),
    attempt: run.attempt + 1,
    startedAt: now,
    deadline: after(now, task.limits.minutes * MINUTE),
    dueAt: rewakeAt(ctx, now),
    maxCost: toMicro(Math.min(task.limits.cost, ctx.settings.money.run)),
    switches,
    grant: null,
    reported: null,
    code: null,
    summary: null,
    turns: 0,
    toolCalls: 0,
  };
  const stillQueued = and(eq(runs.id, run.id), eq(runs.state, "queued"), eq(runs.attempt, run.attempt));
  const no = await ctx.commit(
    onlyIf(ctx.store.exists(runs, stillQueued), "TAKEN", "It is no longer queued."),
    onlyIf(
      lt(ctx.store.select(runs, count(), inState(task.name, "running")), task.limits.concurrency),
      "BUSY",
      "The task is busy.",
    ),
    whileOn(ctx, switches),
    ctx.store.update(runs, granted, stillQueued),
  );
  return no ? undefined : { ...run, ...granted };
}

/** Grants a lease to the task's oldest queued run, if switches, concurrency and rate allow. Runs about one subject take turns. */
export async function admitNext(ctx: Context, name: string, running: number): Promise<Run | undefined> {
  const now = ctx.now();
  const ready = and(inState(name, "queued"), lte(runs.notBefore, now));
  const inHand = ctx.store.select(runs, sql`coalesce(${runs.subject}, '')`, inState(name, "running"));
  const subjectIsFree = or(isNull(runs.subject), notInArray(runs.subject, inHand));
  const next = await ctx.store.one(runs, and(ready, subjectIsFree), runs.seq);
  if (!next) return undefined;

  const skip = (code: string, summary: string) =>
    ({ state: "skipped", code, summary, dueAt: null, endedAt: now }) as const;
  const task = await taskOf(ctx, name);
  if (!task) {
    await ctx.commit(ctx.store.update(runs, skip("NO_TASK", "Its playbook is gone."), ready));
    return undefined;
  }

  const switches = await switchesOf(ctx, task);
  const off = await switchRefusal(ctx, switches);
  if (off) {
    await ctx.commit(
      ctx.store.update(runs, skip(off.code, off.message), and(ready, eq(runs.trigger, "schedule"))),
      ctx.store.update(runs, { code: off.code, summary: off.message, dueAt: after(now, HELD_MS) }, ready),
    );
    return undefined;
  }
  if (running >= task.limits.concurrency) return undefined;
  const until = await rateLimitedUntil(ctx, task);
  if (!until) return grantLease(ctx, task, next, switches);
  const summary = `It waits, since the task has run ${task.limits.runsPerHour} times within an hour.`;
  await ctx.commit(ctx.store.update(runs, { code: "RATE_LIMITED", summary, dueAt: until }, ready));
}
