import { and, eq, gt, isNull, like, lte, ne, notInArray, or, type SQL } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { watches } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { after, DAY, MINUTE } from "../../base/time.ts";
import { clearIncident, escalation } from "../../governance/approvals/escalations.ts";
import { anyKnown, type Check, clearFault, raiseFault } from "../faults.ts";

const QUEUES = "queues";
/** The tick wakes waiting work each minute, so this long is several wakes. */
const PATIENCE_MS = 4 * MINUTE;
const SAMPLE = 50;

export const DEAD_LETTER = and(eq(approvals.kind, escalation.kind), like(approvals.subject, "dead-letter:%"));

/** Runs that have been woken and that nothing holds back: no switch, no limit, no other run of their task. */
function freeRuns({ store }: Context, since: Date): SQL | undefined {
  const busy = store.select(runs, runs.task, eq(runs.state, "running"));
  return and(eq(runs.state, "queued"), isNull(runs.code), lte(runs.notBefore, since), notInArray(runs.task, busy));
}

function untouchedEffects(since: Date): SQL | undefined {
  return and(eq(outbox.state, "pending"), eq(outbox.attempts, 0), isNull(outbox.reason), lte(outbox.createdAt, since));
}

async function unstartedWork(ctx: Context, since = ctx.now()): Promise<string[]> {
  const { store } = ctx;
  const rows = await Promise.all([
    store.pick(runs, { id: runs.id }, { where: freeRuns(ctx, since), orderBy: runs.seq, limit: SAMPLE }),
    store.pick(outbox, { id: outbox.id }, { where: untouchedEffects(since), orderBy: outbox.seq, limit: SAMPLE }),
  ]);
  return rows.flat().map(({ id }) => id);
}

/** Of the work that waited at the last look, what has not started since. A slot that the next one overtook has not. */
async function stalledWork(ctx: Context, before: string[], now: string[]): Promise<string[]> {
  const overtaken = and(among(runs.id, before), eq(runs.state, "missed"), eq(runs.attempt, 0));
  const missed = before.length > 0 ? await ctx.store.pick(runs, { id: runs.id }, { where: overtaken }) : [];
  return [...before.filter((id) => now.includes(id)), ...missed.map(({ id }) => id)];
}

/** Messages that arrive and fail are no fault of the queue, and have had their alert. */
async function deadLettersExplainIt(ctx: Context): Promise<boolean> {
  const today = and(eq(approvals.state, "approved"), gt(approvals.createdAt, after(ctx.now(), -DAY)));
  const told = and(DEAD_LETTER, or(isNull(approvals.decidedAt), today));
  return (await ctx.store.count(approvals, told)) > 0;
}

/** Did what was due start? It compares two looks, so that work which was woken a moment ago, after an outage, is no fault. */
export const checkQueues: Check = {
  hasWork: (ctx) => [
    ctx.store.exists(runs, freeRuns(ctx, after(ctx.now(), -MINUTE))),
    ctx.store.exists(outbox, untouchedEffects(after(ctx.now(), -MINUTE))),
    ctx.store.exists(watches, ne(watches.unstarted, [])),
    anyKnown(ctx, QUEUES),
  ],
  async look(ctx, known) {
    const watch = await ctx.store.one(watches);
    if (!watch || (watch.lookedAt && ctx.now() < after(watch.lookedAt, PATIENCE_MS))) return undefined;
    const unstarted = await unstartedWork(ctx);
    const stalled = await stalledWork(ctx, watch.unstarted, unstarted);
    const remember = ctx.store.update(watches, { unstarted, lookedAt: ctx.now() }, undefined);
    if (stalled.length === 0) return [remember, clearFault(ctx, known, QUEUES)];
    const fault = {
      subject: QUEUES,
      title: "The queues deliver nothing, so due work does not start",
      cause: `Woken again and again, and not started: ${stalled.slice(0, 5).join(", ")}. Nothing is lost.`,
      cure: "Check that the nightdesk queues are not paused and have this Worker as their consumer (wrangler queues info).",
    };
    return [remember, !(await deadLettersExplainIt(ctx)) && raiseFault(ctx, known, fault)];
  },
};

/** A dead letter's incident is over once no work is left that a message could fail on. */
export const checkDeadLetters: Check = {
  hasWork: (ctx) => [ctx.store.exists(approvals, and(DEAD_LETTER, isNull(approvals.decidedAt)))],
  async look(ctx) {
    const settled = and(
      DEAD_LETTER,
      isNull(approvals.decidedAt),
      lte(approvals.createdAt, after(ctx.now(), -PATIENCE_MS)),
    );
    const open = await ctx.store.pick(approvals, { subject: approvals.subject }, { where: settled });
    const over = open.length > 0 && (await unstartedWork(ctx, after(ctx.now(), -PATIENCE_MS))).length === 0;
    return over && open.map(({ subject }) => clearIncident(ctx, subject));
  },
};
