import { lt, lte, not, sql } from "drizzle-orm";
import { allOwners, findOwner } from "../../../d1/deployment.ts";
import { owners } from "../../../d1/schema/desk.ts";
import { watches } from "../../../d1/schema/watch.ts";
import { type Context, onlyIf, openContext } from "../../base/context.ts";
import { logError } from "../../base/log.ts";
import type { Sweep } from "../../base/parts.ts";
import type { Ports } from "../../base/ports.ts";
import { advanceDue, TICK_OVERDUE_MS, ticksHaveStopped } from "../../base/tick.ts";
import { after, MINUTE, SECOND } from "../../base/time.ts";
import { ownerOf } from "../../governance/owners.ts";
import { MONITOR } from "../../publish/queue.ts";
import { IDLE, type Task } from "../../runs/task.ts";
import {
  anyKnown,
  type Check,
  clearFault,
  type Fault,
  knownFaults,
  raiseFault,
  setFaults,
  watchOutcome,
} from "../faults.ts";
import { watcher } from "../watcher.ts";
import { patrol } from "./patrol.ts";

declare module "../../base/ports.ts" {
  interface Config {
    /** Fetched after each round of the watchers, for a service that alerts when that stops. */
    HEARTBEAT_URL?: string;
  }
}

export const RING_MS = 5 * MINUTE;
const GRACE_MS = 2 * MINUTE;

const CRON_DEAD: Fault = {
  subject: "cron",
  title: "The Cron Trigger has stopped",
  cause:
    "There has been no tick for over 5 minutes. The watchdog's alarm stands in, so work starts up to 5 minutes late.",
  cure: "Check the Worker's Cron Trigger in the Cloudflare dashboard, or deploy again.",
};

const ALARM_DEAD: Fault = {
  subject: "alarm",
  title: "The watchdog's alarm has stopped",
  cause:
    "It has not rung for over 10 minutes, although it was set again. Work goes on, but nothing would notice a dead cron.",
  cure: "Check Cloudflare's status for Durable Objects, and the Worker's log. Then deploy again.",
};

async function sendHeartbeat({ config, fetch }: Ports): Promise<void> {
  if (!config.HEARTBEAT_URL) return;
  try {
    const response = await fetch(config.HEARTBEAT_URL, { signal: AbortSignal.timeout(10 * SECOND) });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The heartbeat's service answered ${response.status}.`);
  } catch (error) {
    logError("heartbeat", error);
  }
}

const alarmDueAt = (ctx: Context) => after(ctx.now(), RING_MS + GRACE_MS);

/** Only the alarm can tell that the cron has stopped, and that it rings again itself. */
const checkClocks: Check = {
  hasWork(ctx) {
    const lastTick = sql`coalesce(${owners.lastTickAt}, ${owners.createdAt})`;
    const stopped = ctx.store.exists(owners, lt(lastTick, ctx.now().getTime() - TICK_OVERDUE_MS));
    return [stopped, anyKnown(ctx, CRON_DEAD.subject), anyKnown(ctx, ALARM_DEAD.subject)];
  },
  look: async (ctx, known) => [
    clearFault(ctx, known, ALARM_DEAD.subject),
    setFaults(ctx, known, CRON_DEAD.subject, ticksHaveStopped(await ownerOf(ctx), ctx.now()) ? [CRON_DEAD] : []),
  ],
};

/** One owner's share of a ring. After a check it does a tick's work, so that alerts go out even if cron and queues are dead. */
export async function ringFor(ports: Ports, owner: string): Promise<void> {
  const ctx = await openContext(ports, owner);
  const set = { rangAt: ctx.now(), dueAt: alarmDueAt(ctx), late: false };
  await ctx.commit(ctx.store.insert(watches, set, { key: [], set }));
  let looked = true;
  try {
    looked = await patrol(ctx, [checkClocks]);
  } finally {
    if (looked) await advanceDue(ports, owner);
  }
}

/** One ring of the alarm. `handOver` has `ringFor` done in an invocation of its own, since each may make only 1,000 queries. */
export async function ring(ports: Ports, handOver: (owner: string) => Promise<void>): Promise<void> {
  const served = (owner: string) =>
    handOver(owner).then(
      () => true,
      (error: unknown) => {
        logError("watchdog", error, { owner });
        return false;
      },
    );
  const results = await Promise.all((await allOwners(ports.db)).map(served));
  if (results.every(Boolean)) await sendHeartbeat(ports);
}

/** The cron's watch on the alarm. Late once is forgiven, since the tick sets a lost alarm again. After that the cron stands in. */
export const alarmSweep: Sweep = {
  due: watches.dueAt,
  async advance(ctx) {
    const due = lte(watches.dueAt, ctx.now());
    const watch = await ctx.store.one(watches, due);
    const no = await ctx.commit(
      onlyIf(ctx.store.exists(watches, due), "TAKEN", "The alarm has rung meanwhile."),
      ctx.store.update(watches, { late: true, dueAt: after(ctx.now(), RING_MS) }, due),
      watch?.late && raiseFault(ctx, await knownFaults(ctx), ALARM_DEAD),
    );
    if (no || !watch?.late) return;
    await patrol(ctx);
    const speaksForAll = (await findOwner(ctx.ports.db, undefined)) === ctx.owner;
    if (speaksForAll) await sendHeartbeat(ctx.ports);
  },
};

/** Gives the cron something to wait for, should the alarm never ring at all. */
const expectAlarm: Check = {
  hasWork: (ctx) => [not(ctx.store.exists(watches))],
  look: async (ctx) => ctx.store.insert(watches, { dueAt: alarmDueAt(ctx) }),
};

export const fireMonitor: Task = watcher({
  name: MONITOR,
  summary:
    "Checks that due work starts and that nothing keeps failing. The watchdog's alarm does the same every 5 minutes.",
  schedule: "*/15 * * * *",
  execute: async (ctx) => ((await patrol(ctx, [expectAlarm])) ? watchOutcome(ctx) : IDLE),
});
