import { and, desc, eq, gt, isNull, lt, lte, not } from "drizzle-orm";
import { tallies } from "../../../d1/schema/desk.ts";
import { charges } from "../../../d1/schema/model.ts";
import { CUT_OFF, runs } from "../../../d1/schema/runs.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { type Conditional, thoseWithWork } from "../../base/has-work.ts";
import { addTo, today } from "../../base/tallies.ts";
import { after, MINUTE } from "../../base/time.ts";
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

interface Reaping extends Conditional {
  /** Says what it has done, unless that is nothing worth a record. */
  reap: (ctx: Context) => Promise<string | undefined>;
}

const counted = (what: string, count: number) => (count > 0 ? `${what}: ${count}.` : undefined);

const expired = (ctx: Context) => and(eq(runs.state, "running"), lte(runs.deadline, ctx.now()));
const justCutOff = (ctx: Context) => and(CUT_OFF, gt(runs.startedAt, after(ctx.now(), -ORPHAN_MS)));
const stale = (ctx: Context) => and(isNull(charges.settled), lt(charges.createdAt, after(ctx.now(), -STALE_MS)));

const endLeases: Reaping = {
  hasWork: (ctx) => [ctx.store.exists(runs, expired(ctx))],
  async reap(ctx) {
    const found = await ctx.store.all(runs, { where: expired(ctx), limit: BATCH });
    for (const run of found) {
      const reason = await reasonToEnd(ctx, run);
      if (reason) await interrupt(ctx.as(SYSTEM), run, reason);
    }
    return counted("Leases ended", found.length);
  },
};

/** A crash between ending a run and destroying its sandbox leaves an orphan. Destroying one twice does no harm. */
const destroyOrphans: Reaping = {
  hasWork: (ctx) => [ctx.store.exists(runs, justCutOff(ctx))],
  async reap(ctx) {
    const found = await ctx.store.all(runs, {
      where: justCutOff(ctx),
      orderBy: desc(runs.startedAt),
      limit: 4 * BATCH,
    });
    await Promise.all(found.map((run) => ctx.ports.boxes.destroy(boxId(ctx, run))));
    return undefined;
  },
};

/** The tallies hold a reservation already, so settling it as spent moves no money. */
const settleReservations: Reaping = {
  hasWork: (ctx) => [ctx.store.exists(charges, stale(ctx))],
  async reap(ctx) {
    const count = await ctx.store.count(charges, stale(ctx));
    await ctx.commit(ctx.store.update(charges, { settled: charges.reserved }, stale(ctx)));
    return counted("Reservations settled as spent", count);
  },
};

/** Pruning reads finished rows, so it stops for the day after a pass that left nothing over. */
const pruneDaily: Reaping = {
  hasWork: (ctx) => [not(ctx.store.exists(tallies, and(eq(tallies.period, today(ctx)), eq(tallies.name, PRUNED))))],
  async reap(ctx) {
    const pruned = await prune(ctx);
    if (pruned < PRUNED_AT_ONCE) await ctx.commit(addTo(ctx, { name: PRUNED, period: today(ctx) }, 1));
    return counted("Rows and files pruned", pruned);
  },
};

const REAPINGS = [endLeases, destroyOrphans, settleReservations, pruneDaily];

export const sessionReaper: Task = watcher({
  name: "session-reaper",
  summary: {
    en: "Ends expired leases, destroys orphaned sandboxes, settles stale reservations and prunes by the retention settings.",
    de: "Beendet Läufe, deren Frist verstrichen ist, entfernt verwaiste Sandboxes, rechnet alte Reservierungen ab und löscht nach den Aufbewahrungsfristen.",
  },
  schedule: "*/15 * * * *",
  hasWork: (ctx) => REAPINGS.flatMap(({ hasWork }) => hasWork(ctx)),
  async execute(ctx, run) {
    const done: (string | undefined)[] = [];
    for (const { reap } of run.trigger === "schedule" ? await thoseWithWork(ctx, REAPINGS) : REAPINGS)
      done.push(await reap(ctx));
    const summary = done.filter(Boolean).join(" ");
    return summary ? { state: "done", summary } : IDLE;
  },
});
