import { and, desc, eq, gt, isNull, lt, lte, not } from "drizzle-orm";
import { tallies } from "../../../d1/schema/desk.ts";
import { charges } from "../../../d1/schema/model.ts";
import { CUT_OFF, runs } from "../../../d1/schema/runs.ts";
import { SYSTEM } from "../../desk/actor.ts";
import type { Desk } from "../../desk/desk.ts";
import { type Chore, dueAmong } from "../../desk/signs.ts";
import { addTo, today } from "../../desk/tallies.ts";
import { after, MINUTE } from "../../desk/time.ts";
import { interrupt } from "../../runs/conclude.ts";
import { reasonToEnd } from "../../runs/lease.ts";
import { boxId, IDLE, type Task } from "../../runs/task.ts";
import { watcher } from "../watcher.ts";
import { PRUNED_AT_ONCE, prune } from "./prune.ts";

/** Longer than any run may last. */
const STALE_MS = 30 * MINUTE;
/** The longest run, and then two passes. */
const ORPHAN_MS = 45 * MINUTE;
const BATCH = 50;
const PRUNED = "pruned";

interface Reaping extends Chore {
  /** Says what it has done, unless that is nothing worth a record. */
  reap: (desk: Desk) => Promise<string | undefined>;
}

const counted = (what: string, count: number) => (count > 0 ? `${what}: ${count}.` : undefined);

const expired = (desk: Desk) => and(eq(runs.state, "running"), lte(runs.deadline, desk.now()));
const justCutOff = (desk: Desk) => and(CUT_OFF, gt(runs.startedAt, after(desk.now(), -ORPHAN_MS)));
const stale = (desk: Desk) => and(isNull(charges.settled), lt(charges.createdAt, after(desk.now(), -STALE_MS)));

const endLeases: Reaping = {
  signs: (desk) => [desk.store.exists(runs, expired(desk))],
  async reap(desk) {
    const found = await desk.store.all(runs, { where: expired(desk), limit: BATCH });
    for (const run of found) {
      const reason = await reasonToEnd(desk, run);
      if (reason) await interrupt(desk.as(SYSTEM), run, reason);
    }
    return counted("Leases ended", found.length);
  },
};

/** A crash between ending a run and destroying its sandbox leaves an orphan. Destroying one twice does no harm. */
const destroyOrphans: Reaping = {
  signs: (desk) => [desk.store.exists(runs, justCutOff(desk))],
  async reap(desk) {
    const found = await desk.store.all(runs, {
      where: justCutOff(desk),
      orderBy: desc(runs.startedAt),
      limit: 4 * BATCH,
    });
    await Promise.all(found.map((run) => desk.ports.boxes.destroy(boxId(desk, run))));
    return undefined;
  },
};

/** The tallies hold a reservation already, so settling it as spent moves no money. */
const settleReservations: Reaping = {
  signs: (desk) => [desk.store.exists(charges, stale(desk))],
  async reap(desk) {
    const count = await desk.store.count(charges, stale(desk));
    await desk.commit(desk.store.update(charges, { settled: charges.reserved }, stale(desk)));
    return counted("Reservations settled as spent", count);
  },
};

/** Pruning reads finished rows, so it stops for the day after a pass that left nothing over. */
const pruneDaily: Reaping = {
  signs: (desk) => [not(desk.store.exists(tallies, and(eq(tallies.period, today(desk)), eq(tallies.name, PRUNED))))],
  async reap(desk) {
    const pruned = await prune(desk);
    if (pruned < PRUNED_AT_ONCE) await desk.commit(addTo(desk, { name: PRUNED, period: today(desk) }, 1));
    return counted("Rows and files pruned", pruned);
  },
};

const REAPINGS = [endLeases, destroyOrphans, settleReservations, pruneDaily];

export const sessionReaper: Task = watcher({
  name: "session-reaper",
  summary:
    "Ends expired leases, destroys orphaned sandboxes, settles stale reservations and prunes by the retention settings.",
  schedule: "*/15 * * * *",
  signs: (desk) => REAPINGS.flatMap(({ signs }) => signs(desk)),
  async execute(desk, run) {
    const done: (string | undefined)[] = [];
    for (const { reap } of run.trigger === "schedule" ? await dueAmong(desk, REAPINGS) : REAPINGS)
      done.push(await reap(desk));
    const summary = done.filter(Boolean).join(" ");
    return summary ? { state: "done", summary } : IDLE;
  },
});
