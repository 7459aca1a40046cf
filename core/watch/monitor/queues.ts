import { and, eq, isNull, lte, ne, notInArray, type SQL } from "drizzle-orm";
import { outbox } from "../../../d1/schema/outbox.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { troubles } from "../../../d1/schema/troubles.ts";
import { watches } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { after, MINUTE } from "../../base/time.ts";
import {
  current,
  endTrouble,
  endTroublesWhere,
  hasTrouble,
  reportTrouble,
} from "../../governance/troubles/troubles.ts";
import { DEAD_LETTER } from "../../runs/dead-letters.ts";
import { type Check } from "../watcher.ts";

const QUEUES = { kind: "queues" };
const DEAD_LETTERS = { kind: DEAD_LETTER };
/** The tick wakes waiting work each minute, so this long is several wakes. */
const PATIENCE_MS = 4 * MINUTE;
const SAMPLE = 50;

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

/** Did what was due start? It compares two looks, so that work which was woken a moment ago, after an outage, is no fault. */
export const checkQueues: Check = {
  hasWork: (ctx) => [
    ctx.store.exists(runs, freeRuns(ctx, after(ctx.now(), -MINUTE))),
    ctx.store.exists(outbox, untouchedEffects(after(ctx.now(), -MINUTE))),
    ctx.store.exists(watches, ne(watches.unstarted, [])),
    hasTrouble(ctx, QUEUES),
  ],
  async look(ctx) {
    const watch = await ctx.store.one(watches);
    if (!watch || (watch.lookedAt && ctx.now() < after(watch.lookedAt, PATIENCE_MS))) return undefined;
    const unstarted = await unstartedWork(ctx);
    const stalled = await stalledWork(ctx, watch.unstarted, unstarted);
    const remember = ctx.store.update(watches, { unstarted, lookedAt: ctx.now() }, undefined);
    if (stalled.length === 0) return [remember, endTrouble(ctx, QUEUES)];
    const trouble = {
      ...QUEUES,
      lasting: true,
      quotable: true,
      title: "The queues deliver nothing, so due work does not start",
      detail: `Woken again and again, and not started: ${stalled.slice(0, 5).join(", ")}. Nothing is lost.`,
      cure: "Check that the nightdesk queues are not paused and have this Worker as their consumer (wrangler queues info).",
    };
    // Messages that arrive and fail are no fault of the queue, and have had their alert.
    return [remember, !(await ctx.store.one(troubles, current(DEAD_LETTERS))) && reportTrouble(ctx, trouble)];
  },
};

/** A dead letter's trouble is over once no work is left that a message could fail on. */
export const checkDeadLetters: Check = {
  hasWork: (ctx) => [hasTrouble(ctx, DEAD_LETTERS)],
  async look(ctx) {
    const earlier = after(ctx.now(), -PATIENCE_MS);
    const over = (await unstartedWork(ctx, earlier)).length === 0;
    return over && endTroublesWhere(ctx, and(current(DEAD_LETTERS), lte(troubles.since, earlier)), "mended");
  },
};
