import { setTimeout as sleep } from "node:timers/promises";
import { and, desc, eq, isNotNull, lt } from "drizzle-orm";
import { type MatrixRoom, matrixRooms } from "../../../d1/schema/chat.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import { type Context, openContext, type Unconditional, type Write } from "../../base/context.ts";
import type { Sweep } from "../../base/parts.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { PATIENCE, retryDelay } from "../../base/retry.ts";
import { after, HOUR, MINUTE, SECOND } from "../../base/time.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import type { RunEnding } from "../../runs/conclude.ts";
import { queueFollowUp, queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, type Task, taskSwitch } from "../../runs/task.ts";
import { MATRIX_BUSY, syncRoom } from "./client.ts";
import { hear } from "./hear.ts";
import { connectedRoom, deafRefusal } from "./room.ts";

const LISTENER = "matrix-listener";
export const ROOM_TROUBLE = { kind: "matrix-room" };

const WAIT_MS = 25 * SECOND;
/** A run hands over this long before its deadline. */
const HANDOVER_MS = 2 * MINUTE;

/** Changes a connection, unless a new one has taken its place. */
function changeRoom(ctx: Context, { room, since }: MatrixRoom, change: Partial<MatrixRoom>): Unconditional {
  return ctx.store.update(matrixRooms, change, and(eq(matrixRooms.room, room), eq(matrixRooms.since, since)));
}

function giveUp(ctx: Context, connection: MatrixRoom, { code, message }: Refusal): Outcome {
  const incident = reportTrouble(ctx, {
    ...ROOM_TROUBLE,
    lasting: true,
    title: "The desk no longer hears its Matrix room",
    detail: message,
    cure: "Check MATRIX_TOKEN, and that its account is in the room of the settings. Then connect again.",
    actions: [{ label: "Connect again", operation: "matrix_connect", input: {} }],
  });
  const writes = [changeRoom(ctx, connection, { dueAt: null }), incident];
  return { state: "failed", code, summary: message, handled: true, writes };
}

/** A quiet stretch is on record as no work, unless it shows that an outage is over. */
async function quietOutcome(ctx: Context, run: Run): Promise<Outcome> {
  const before = await ctx.store.one(runs, and(eq(runs.task, LISTENER), lt(runs.seq, run.seq)), desc(runs.seq));
  return before?.state === "failed" ? { state: "done", summary: "The homeserver answers again." } : IDLE;
}

async function listen(ctx: Context, run: Run, signal: AbortSignal): Promise<Outcome> {
  const connection = await connectedRoom(ctx);
  if (!connection?.dueAt) return IDLE;
  const until = after(run.deadline ?? ctx.now(), -HANDOVER_MS);
  const followUp = queueFollowUp(ctx, run);
  // The position moves with every sync. It is stored after events and at the end, since hearing one twice does nothing.
  let { since } = connection;
  let trouble: Refusal | undefined;
  let failures = 0;
  let heard = false;

  while (ctx.now() < until && !signal.aborted) {
    const sync = await syncRoom(ctx, connection.room, { since, waitMs: WAIT_MS, signal }).catch((error: unknown) =>
      refusal(MATRIX_BUSY, messageOf(error)),
    );
    if (signal.aborted) break;
    // The senders may have changed during the wait, and so may the connection.
    const current = await openContext(ctx.ports, ctx.owner);
    const still = await connectedRoom(current);
    if (still?.room !== connection.room || still.since !== connection.since)
      return { ...IDLE, writes: still && followUp };

    trouble = refused(sync) ? sync : deafRefusal(sync.events);
    if (trouble && trouble.code !== MATRIX_BUSY) return giveUp(ctx, connection, trouble);
    if (refused(sync)) {
      const retryAfterMs = typeof sync.details === "number" ? Math.min(sync.details * SECOND, MINUTE) : undefined;
      await sleep(retryDelay(PATIENCE.listener, { failures: ++failures, key: connection.room, retryAfterMs }));
      continue;
    }
    failures = 0;
    since = sync.next;
    if (sync.events.length === 0) continue;
    for (const event of sync.events) await hear(current, connection, event);
    if (await ctx.commit(changeRoom(ctx, connection, { since }))) break;
    connection.since = since;
    heard = true;
  }
  const writes = [changeRoom(ctx, connection, { since }), followUp];
  if (trouble) return { state: "failed", code: trouble.code, summary: trouble.message, writes };
  return heard
    ? { state: "done", summary: "Listened to the room.", writes }
    : { ...(await quietOutcome(ctx, run)), writes };
}

/** Runs only while a room is connected. The kill switch leaves it on, so that commands are still heard. */
export const matrixListener: Task = {
  name: LISTENER,
  summary: {
    en: "Listens to the Matrix room, while one is connected.",
    de: "Liest im Matrix-Raum mit, solange einer verbunden ist.",
  },
  limits: { minutes: 15, runsPerHour: 60, concurrency: 1, cost: 0 },
  watchMs: 30 * SECOND,
  switches: async () => [taskSwitch(LISTENER)],
  execute: listen,
};

/** Queues a listener, unless there is one. */
export async function keepListening(ctx: Context): Promise<Write> {
  const listening = await ctx.store.one(runs, and(eq(runs.task, LISTENER), among(runs.state, ["queued", "running"])));
  return !listening && queueRun(ctx, LISTENER, ctx.now().toISOString());
}

function checkIn(ctx: Context, ms: number): Unconditional {
  return ctx.store.update(matrixRooms, { dueAt: after(ctx.now(), ms) }, isNotNull(matrixRooms.dueAt));
}

/** However a listener ends, the sweep soon sees to it that there is another. */
export const listenerEnding: RunEnding = async (ctx, { task }) => task === LISTENER && checkIn(ctx, MINUTE);

/** Replaces a listener that has died, and forgets a room that the settings no longer name. */
export const listenerSweep: Sweep = {
  due: matrixRooms.dueAt,
  async advance(ctx) {
    if (!(await connectedRoom(ctx))) return ctx.commit(ctx.store.delete(matrixRooms, undefined));
    return ctx.commit(checkIn(ctx, HOUR), await keepListening(ctx));
  },
};
