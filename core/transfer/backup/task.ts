import { and, eq, isNotNull } from "drizzle-orm";
import { runs } from "../../../d1/schema/runs.ts";
import { restores } from "../../../d1/schema/transfer.ts";
import { among } from "../../../d1/store.ts";
import { idOf } from "../../base/ids.ts";
import { rowSweep, type Sweep } from "../../base/parts.ts";
import { refused } from "../../base/refusal.ts";
import { after, MINUTE } from "../../base/time.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Task, taskSwitch } from "../../runs/task.ts";
import { restoreStep } from "./restore.ts";
import { lookAgainAt, UNFINISHED } from "./restore-state.ts";
import { BACKUP } from "./step.ts";
import { backupStep, changedSinceBackup, pruneStep, wantBackup } from "./take.ts";

/** Few enough for one invocation's 1,000 queries and 10,000 subrequests. */
const STEPS_PER_ATTEMPT = 60;

/** One task does backups and restores, so the two never overlap. The kill switch does not hold it: it spends and sends nothing. */
export const backupTask: Task = {
  name: BACKUP,
  summary: {
    en: "Copies the database to R2 if it has changed, deletes old copies, and carries out a restore.",
    de: "Kopiert die Datenbank nach R2, wenn sie sich geändert hat, löscht alte Kopien und führt Wiederherstellungen aus.",
  },
  schedule: "40 3 * * *",
  limits: { minutes: 15, runsPerHour: 60, concurrency: 1, cost: 0 },
  switches: async (ctx) => ((await ctx.store.count(restores, UNFINISHED)) > 0 ? [] : [taskSwitch(BACKUP)]),
  async execute(ctx, run) {
    const nightly = run.trigger !== "event" && ctx.settings.backups.nightly && (await changedSinceBackup(ctx));
    if (nightly) await ctx.commit(wantBackup(ctx, idOf("b", run.id), "nightly"));
    const finished: string[] = [];
    for (let steps = 0; steps < STEPS_PER_ATTEMPT; steps++) {
      const made = (await backupStep(ctx)) ?? (await restoreStep(ctx, run)) ?? (await pruneStep(ctx));
      if (!made) return finished.length > 0 ? { state: "done", summary: finished.join(" ") } : IDLE;
      if (refused(made))
        return { state: "later", code: made.code, summary: made.message, until: after(ctx.now(), MINUTE) };
      if (made.finished) finished.push(made.finished);
    }
    return { state: "later", summary: "It goes on at once.", until: ctx.now() };
  },
};

/** A restore whose run has died goes on at once, and does not lie in wait for the night's backup. */
export const restoreSweep: Sweep = rowSweep(restores, restores.dueAt, async (ctx, { id, dueAt }) => {
  const alive = await ctx.store.one(runs, and(eq(runs.task, BACKUP), among(runs.state, ["queued", "running"])));
  return ctx.commit(
    ctx.store.update(restores, { dueAt: lookAgainAt(ctx) }, and(eq(restores.id, id), isNotNull(restores.dueAt))),
    !alive && queueRun(ctx, BACKUP, `${id}-${dueAt?.getTime()}`),
  );
});
