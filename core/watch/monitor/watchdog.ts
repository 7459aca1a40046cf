import { lt, lte, not, sql } from "drizzle-orm";
import { allOwners, findOwner } from "../../../d1/deployment.ts";
import { owners } from "../../../d1/schema/desk.ts";
import { watches } from "../../../d1/schema/watch.ts";
import { type Desk, onlyIf, openDesk } from "../../desk/desk.ts";
import { logError } from "../../desk/log.ts";
import type { Sweep } from "../../desk/parts.ts";
import type { Ports } from "../../desk/ports.ts";
import { advanceDue, TICK_OVERDUE_MS, ticksHaveStopped } from "../../desk/tick.ts";
import { after, MINUTE, SECOND } from "../../desk/time.ts";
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

declare module "../../desk/ports.ts" {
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

const alarmDueAt = (desk: Desk) => after(desk.now(), RING_MS + GRACE_MS);

/** Only the alarm can tell that the cron has stopped, and that it rings again itself. */
const checkClocks: Check = {
  signs(desk) {
    const lastTick = sql`coalesce(${owners.lastTickAt}, ${owners.createdAt})`;
    const stopped = desk.store.exists(owners, lt(lastTick, desk.now().getTime() - TICK_OVERDUE_MS));
    return [stopped, anyKnown(desk, CRON_DEAD.subject), anyKnown(desk, ALARM_DEAD.subject)];
  },
  look: async (desk, known) => [
    clearFault(desk, known, ALARM_DEAD.subject),
    setFaults(desk, known, CRON_DEAD.subject, ticksHaveStopped(await ownerOf(desk), desk.now()) ? [CRON_DEAD] : []),
  ],
};

/** One owner's share of a ring. After a check it does a tick's work, so that alerts go out even if cron and queues are dead. */
export async function ringFor(ports: Ports, owner: string): Promise<void> {
  const desk = await openDesk(ports, owner);
  const set = { rangAt: desk.now(), dueAt: alarmDueAt(desk), late: false };
  await desk.commit(desk.store.insert(watches, set, { key: [], set }));
  let looked = true;
  try {
    looked = await patrol(desk, [checkClocks]);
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
  async advance(desk) {
    const due = lte(watches.dueAt, desk.now());
    const watch = await desk.store.one(watches, due);
    const no = await desk.commit(
      onlyIf(desk.store.exists(watches, due), "TAKEN", "The alarm has rung meanwhile."),
      desk.store.update(watches, { late: true, dueAt: after(desk.now(), RING_MS) }, due),
      watch?.late && raiseFault(desk, await knownFaults(desk), ALARM_DEAD),
    );
    if (no || !watch?.late) return;
    await patrol(desk);
    const speaksForAll = (await findOwner(desk.ports.db, undefined)) === desk.owner;
    if (speaksForAll) await sendHeartbeat(desk.ports);
  },
};

/** Gives the cron something to wait for, should the alarm never ring at all. */
const expectAlarm: Check = {
  signs: (desk) => [not(desk.store.exists(watches))],
  look: async (desk) => desk.store.insert(watches, { dueAt: alarmDueAt(desk) }),
};

export const fireMonitor: Task = watcher({
  name: MONITOR,
  summary:
    "Checks that due work starts and that nothing keeps failing. The watchdog's alarm does the same every 5 minutes.",
  schedule: "*/15 * * * *",
  execute: async (desk) => ((await patrol(desk, [expectAlarm])) ? watchOutcome(desk) : IDLE),
});
