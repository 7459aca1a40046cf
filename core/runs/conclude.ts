import { and, desc, eq } from "drizzle-orm";
import { pageReads } from "../../d1/schema/playbooks.ts";
import { givenUrls, type Run, runs } from "../../d1/schema/runs.ts";
import { audited } from "../base/audit.ts";
import type { Context, Unconditional } from "../base/context.ts";
import type { Refusal } from "../base/refusal.ts";
import { PATIENCE, retryDelay } from "../base/retry.ts";
import { after } from "../base/time.ts";
import { leaseOf, whileLeased } from "./lease.ts";
import { rewakeAt } from "./queue-run.ts";
import { boxId, type Outcome } from "./task.ts";

/** Adds to the change that ends an attempt, whoever or whatever ends it. */
export type RunEnding = (
  ctx: Context,
  run: Run,
  ended: Pick<Run, "state" | "code" | "summary"> & { outcome: Outcome },
) => Promise<Unconditional>;

declare module "../base/parts.ts" {
  interface Parts {
    runEndings: RunEnding;
  }
}

/** What an outcome makes of its run's row. */
function afterOutcome(run: Run, outcome: Outcome, now: Date): Pick<Run, "state" | "failures"> & { notBefore?: Date } {
  const { failures } = run;
  switch (outcome.state) {
    case "held":
      return run.trigger === "schedule"
        ? { state: "skipped", failures }
        : { state: "queued", failures, notBefore: outcome.until };
    case "later":
      return { state: "queued", failures, notBefore: outcome.until };
    case "failed": {
      const setback = { failures: failures + 1, key: `${run.ownerId}/${run.id}`, retryAfterMs: outcome.retryAfterMs };
      const delay = outcome.transient ? retryDelay(PATIENCE.run, setback) : undefined;
      return delay === undefined
        ? { state: "failed", failures: failures + 1 }
        : { state: "queued", failures: failures + 1, notBefore: after(now, delay) };
    }
    default:
      return { state: outcome.state, failures };
  }
}

export function lastDone(ctx: Context, task: string): Promise<Run | undefined> {
  return ctx.store.one(runs, and(eq(runs.task, task), eq(runs.state, "done")), desc(runs.seq));
}

/** Ends an attempt: takes the lease back and records the outcome, unless the attempt has been ended already. */
export async function conclude(ctx: Context, run: Run, outcome: Outcome): Promise<void> {
  const now = ctx.now();
  const next = afterOutcome(run, outcome, now);
  const timing = next.notBefore ? { dueAt: rewakeAt(ctx, next.notBefore) } : { dueAt: null, endedAt: now };
  const code = outcome.code ?? null;
  const summary = outcome.summary.slice(0, 2000);
  await ctx.commit(
    whileLeased(ctx, run),
    ctx.store.update(runs, { ...next, ...timing, lease: null, code, summary }, leaseOf(run)),
    next.state !== "idle" && [
      audited(ctx, "run_end", run.id, outcome.code ?? next.state.toUpperCase()),
      ctx.store.delete(givenUrls, eq(givenUrls.runId, run.id)),
      ctx.store.delete(pageReads, eq(pageReads.runId, run.id)),
    ],
    outcome.writes,
    await Promise.all(
      ctx.parts("runEndings").map((ending) => ending(ctx, run, { state: next.state, code, summary, outcome })),
    ),
  );
}

/** The outcome of a run that was not allowed to go on. What a switch interrupts waits, or if it is a slot, can be made good. */
export function interrupted(ctx: Context, run: Run, { code, message: summary }: Refusal): Outcome {
  if (code === "DEADLINE") return { state: "failed", code, summary };
  if (code === "STOPPED" || run.trigger === "schedule") return { state: "stopped", code, summary };
  return { state: "later", code, summary, until: ctx.now() };
}

/** Ends a run from outside, and its sandbox with it. */
export async function interrupt(ctx: Context, run: Run, reason: Refusal): Promise<void> {
  await conclude(ctx, run, interrupted(ctx, run, reason));
  await ctx.ports.boxes.destroy(boxId(ctx, run));
}
