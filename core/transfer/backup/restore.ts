import { and, eq, isNotNull, isNull, ne, not, or } from "drizzle-orm";
import { articleIndex } from "../../../d1/article-index.ts";
import { requeueLivePages } from "../../../d1/requeue.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { releases } from "../../../d1/schema/publish.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import { type Restore, restores, stagedRows } from "../../../d1/schema/transfer.ts";
import { ownedTables } from "../../../d1/snapshot.ts";
import { sourceIndex } from "../../../d1/source-index.ts";
import { among } from "../../../d1/store.ts";
import { BackupFiles } from "../../../r2-assets/backup-files.ts";
import { audited } from "../../base/audit.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { messageOf, refusal, refused } from "../../base/refusal.ts";
import { KILL_SWITCH, setSwitch, switchRefusal } from "../../base/switches.ts";
import { indexRebuild } from "../../corpus/search/rebuild.ts";
import { eraseRevived } from "../../directory/erasure/revived.ts";
import { raise, voidApproval } from "../../governance/approvals/approval.ts";
import { reschedule } from "../../governance/documents/documents.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { dueIfInBatch, lookAtBatches } from "../../model/batches/rows.ts";
import { honourTombstones } from "../../publish/plan.ts";
import { PUBLISHER } from "../../publish/queue.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { HELD, heldEffect, restoreApproval } from "./approvals.ts";
import { checkStep, pinnedManifest } from "./check.ts";
import { atStakeIn } from "./losses.ts";
import { lostFilesStep } from "./lost-files.ts";
import { end, move } from "./restore-state.ts";
import { type Step, stagedFor, step } from "./step.ts";
import { swapOf } from "./survivors.ts";

declare module "../../base/parts.ts" {
  interface Parts {
    /** Written together with a backup's rows, to make them and the rows that have survived fit together. */
    afterRestore: (ctx: Context, takenAt: Date) => Write | Promise<Write>;
  }
}

const FILES_PER_STEP = 20;
const HELD_PER_STEP = 100;

/** Stops whatever was under way, then or now. An effect that may have happened is reported, and one that has not is held. */
function standStill(ctx: Context, run: Run): Write {
  const { store } = ctx;
  const now = ctx.now();
  const reason = "A restore came between.";
  const running = and(eq(runs.state, "running"), ne(runs.id, run.id));
  const unfinished = or(isNotNull(outbox.dueAt), eq(outbox.state, "pending"));
  const needNoReview = ctx
    .parts("effects")
    .flatMap(({ kind, alert, reportedByTask }) => (alert || reportedByTask ? [kind] : []));
  return [
    store.update(
      runs,
      { state: "queued", lease: null, notBefore: now, dueAt: now },
      and(running, eq(runs.trigger, "event")),
    ),
    store.update(runs, { state: "stopped", lease: null, dueAt: null, endedAt: now, summary: reason }, running),
    dueIfInBatch(ctx),
    lookAtBatches(ctx),
    { to: "owner" },
    store.update(releases, { state: "failed", endedAt: now, reason }, eq(releases.state, "open")),
    store.update(outbox, { state: "expired", dueAt: null, reason }, and(unfinished, among(outbox.kind, needNoReview))),
    store.update(
      outbox,
      { dueAt: null, reason: "It is held for review after a restore." },
      eq(outbox.state, "pending"),
    ),
    store.update(outbox, { state: "unknown", dueAt: null, reportAt: now, reason }, isNotNull(outbox.dueAt)),
    voidApproval(ctx, restoreApproval, ctx.owner),
  ];
}

async function swapStep(ctx: Context, run: Run, restore: Restore): Promise<Step> {
  if (!(await switchRefusal(ctx, [KILL_SWITCH])))
    return refusal("RESUMED", "Somebody turned the kill switch on again meanwhile.");
  const listed = await pinnedManifest(ctx, restore);
  if (refused(listed)) return listed;
  const buried = new Set(await ctx.tombstones.all());
  const missing = listed.tombstones.filter((stone) => !buried.has(stone)).slice(0, 4 * FILES_PER_STEP);
  for (const [, kind = "", name = ""] of missing.map((stone) => /^(.+?)\/(.*)$/.exec(stone) ?? []))
    await ctx.tombstones.add(kind, name);
  if (
    missing.length > 0 ||
    (await new BackupFiles(ctx.ports.bucket, ctx.owner).moveSomeIn(restore.backupId, FILES_PER_STEP))
  )
    return {};

  if ((await atStakeIn(ctx, restore.id)).stakeHash !== restore.stakeHash)
    return refusal("CHANGED", "Work was done after it had been approved, and would have been lost.");
  const tables = await ownedTables(ctx.ports.db);
  const others = ctx.store.exists(runs, and(eq(runs.state, "running"), ne(runs.id, run.id)));
  return step(ctx, [
    onlyIf(not(others), "BUSY", "The restore waits for another run to end."),
    move(ctx, restore, { state: "tidying" }),
    swapOf(ctx, restore.id, run.id).statements(tables),
    ctx.store.delete(stagedRows, stagedFor(restore.id)),
    ctx.store.delete(sourceIndex, undefined),
    ctx.store.delete(articleIndex, undefined),
    ctx.store.update(articles, { indexedRevision: null }, undefined),
    standStill(ctx, run),
    await Promise.all(ctx.parts("afterRestore").map(async (writes) => writes(ctx, new Date(listed.takenAt)))),
    setSwitch(ctx, KILL_SWITCH, false, `The backup of ${listed.takenAt} was restored.`),
    requeueLivePages(ctx.owner, ctx.now()),
    reschedule(ctx),
    audited(ctx, "restore", restore.backupId),
  ]);
}

async function tidyStep(ctx: Context, restore: Restore): Promise<Step> {
  // Before any row is mended, since the rows of lost transcripts tell what else quotes a person.
  const again = restore.filesSeen ? undefined : await eraseRevived(ctx);
  if (again?.left) return refusal("ERASING", `${again.left} more people have to be erased again.`);
  const mended = await lostFilesStep(ctx, restore);
  if (mended) return mended;
  const asked = and(eq(approvals.kind, heldEffect.kind), eq(approvals.subject, outbox.id), isNull(approvals.decidedAt));
  const where = and(HELD, not(ctx.store.exists(approvals, asked)));
  const held = await ctx.store.pick(outbox, { id: outbox.id, kind: outbox.kind }, { where, limit: HELD_PER_STEP });
  if (held.length > 0)
    return step(
      ctx,
      held.map(({ id, kind }) =>
        raise(ctx, heldEffect, { subject: id, title: `One ${kind} is held`, payload: { id } }),
      ),
    );

  await honourTombstones(ctx);
  const news = reportTrouble(ctx, {
    kind: "switch",
    subject: KILL_SWITCH,
    cause: "RESTORED",
    title: "The backup is restored, and the desk is paused",
    detail: "The kill switch stays pulled after a restore.",
    cure: "Look at what is held in this inbox and at the backlog. Then turn the kill switch on.",
  });
  const next = [queueRun(ctx, indexRebuild.name, restore.id, { subject: "0" }), queueRun(ctx, PUBLISHER, restore.id)];
  return step(ctx, [move(ctx, restore, { state: "done", dueAt: null }), next, news], `Restored ${restore.backupId}.`);
}

function giveUp(ctx: Context, restore: Restore, cause: string): Promise<Step> {
  const cure = `No row was replaced.${restore.state === "swapping" ? " Check the kill switch." : ""} Mend the cause, then restore again.`;
  const incident = reportTrouble(ctx, { kind: "restore", title: "A restore was given up", detail: cause, cure });
  return step(ctx, [end(ctx, restore, cause), incident], `The restore was given up. ${cause}`);
}

/** Takes the restore that is under way one step further, if there is one. */
export async function restoreStep(ctx: Context, run: Run): Promise<Step | undefined> {
  const restore = await ctx.store.one(restores, among(restores.state, ["checking", "swapping", "tidying"]));
  if (restore?.state !== "checking") ctx.ports.scratch?.clear();
  if (!restore) return undefined;
  if (restore.state === "tidying") return tidyStep(ctx, restore);
  // Tried again on another night, it would replace rows that nobody meant to lose. So any fault ends it.
  const made = await (restore.state === "checking" ? checkStep(ctx, restore) : swapStep(ctx, run, restore)).catch(
    (error: unknown) => refusal("ERROR", messageOf(error)),
  );
  return refused(made) && made.code !== "BUSY" ? giveUp(ctx, restore, made.message) : made;
}
