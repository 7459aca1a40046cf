import { and, eq, gt, isNull, like, lte, ne, notInArray, or, type SQL } from "drizzle-orm";
import { approvals } from "../../../d1/schema/governance.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { watches } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Desk } from "../../desk/desk.ts";
import { after, DAY, MINUTE } from "../../desk/time.ts";
import { clearIncident, escalation } from "../../governance/approvals/escalations.ts";
import { anyKnown, type Check, clearFault, raiseFault } from "../faults.ts";

const QUEUES = "queues";
/** The tick wakes waiting work each minute, so this long is several wakes. */
const PATIENCE_MS = 4 * MINUTE;
const SAMPLE = 50;

export const DEAD_LETTER = and(eq(approvals.kind, escalation.kind), like(approvals.subject, "dead-letter:%"));

/** Runs that have been woken and that nothing holds back: no switch, no limit, no other run of their task. */
function freeRuns({ store }: Desk, since: Date): SQL | undefined {
  const busy = store.select(runs, runs.task, eq(runs.state, "running"));
  return and(eq(runs.state, "queued"), isNull(runs.code), lte(runs.notBefore, since), notInArray(runs.task, busy));
}

function untouchedEffects(since: Date): SQL | undefined {
  return and(eq(outbox.state, "pending"), eq(outbox.attempts, 0), isNull(outbox.reason), lte(outbox.createdAt, since));
}

async function unstartedWork(desk: Desk, since = desk.now()): Promise<string[]> {
  const { store } = desk;
  const rows = await Promise.all([
    store.pick(runs, { id: runs.id }, { where: freeRuns(desk, since), orderBy: runs.seq, limit: SAMPLE }),
    store.pick(outbox, { id: outbox.id }, { where: untouchedEffects(since), orderBy: outbox.seq, limit: SAMPLE }),
  ]);
  return rows.flat().map(({ id }) => id);
}

/** Of the work that waited at the last look, what has not started since. A slot that the next one overtook has not. */
async function stalledWork(desk: Desk, before: string[], now: string[]): Promise<string[]> {
  const overtaken = and(among(runs.id, before), eq(runs.state, "missed"), eq(runs.attempt, 0));
  const missed = before.length > 0 ? await desk.store.pick(runs, { id: runs.id }, { where: overtaken }) : [];
  return [...before.filter((id) => now.includes(id)), ...missed.map(({ id }) => id)];
}

/** Messages that arrive and fail are no fault of the queue, and have had their alert. */
async function deadLettersExplainIt(desk: Desk): Promise<boolean> {
  const today = and(eq(approvals.state, "approved"), gt(approvals.createdAt, after(desk.now(), -DAY)));
  const told = and(DEAD_LETTER, or(isNull(approvals.decidedAt), today));
  return (await desk.store.count(approvals, told)) > 0;
}

/** Did what was due start? It compares two looks, so that work which was woken a moment ago, after an outage, is no fault. */
export const checkQueues: Check = {
  signs: (desk) => [
    desk.store.exists(runs, freeRuns(desk, after(desk.now(), -MINUTE))),
    desk.store.exists(outbox, untouchedEffects(after(desk.now(), -MINUTE))),
    desk.store.exists(watches, ne(watches.unstarted, [])),
    anyKnown(desk, QUEUES),
  ],
  async look(desk, known) {
    const watch = await desk.store.one(watches);
    if (!watch || (watch.lookedAt && desk.now() < after(watch.lookedAt, PATIENCE_MS))) return undefined;
    const unstarted = await unstartedWork(desk);
    const stalled = await stalledWork(desk, watch.unstarted, unstarted);
    const remember = desk.store.update(watches, { unstarted, lookedAt: desk.now() }, undefined);
    if (stalled.length === 0) return [remember, clearFault(desk, known, QUEUES)];
    const fault = {
      subject: QUEUES,
      title: "The queues deliver nothing, so due work does not start",
      cause: `Woken again and again, and not started: ${stalled.slice(0, 5).join(", ")}. Nothing is lost.`,
      cure: "Check that the nightdesk queues are not paused and have this Worker as their consumer (wrangler queues info).",
    };
    return [remember, !(await deadLettersExplainIt(desk)) && raiseFault(desk, known, fault)];
  },
};

/** A dead letter's incident is over once no work is left that a message could fail on. */
export const checkDeadLetters: Check = {
  signs: (desk) => [desk.store.exists(approvals, and(DEAD_LETTER, isNull(approvals.decidedAt)))],
  async look(desk) {
    const settled = and(
      DEAD_LETTER,
      isNull(approvals.decidedAt),
      lte(approvals.createdAt, after(desk.now(), -PATIENCE_MS)),
    );
    const open = await desk.store.pick(approvals, { subject: approvals.subject }, { where: settled });
    const over = open.length > 0 && (await unstartedWork(desk, after(desk.now(), -PATIENCE_MS))).length === 0;
    return over && open.map(({ subject }) => clearIncident(desk, subject));
  },
};
