import { and, desc, eq, isNotNull, isNull, lt, not, or, type SQL } from "drizzle-orm";
import { conversations } from "../../../d1/schema/chat.ts";
import { robotsFiles } from "../../../d1/schema/corpus.ts";
import { releases } from "../../../d1/schema/publish.ts";
import { runs, steps } from "../../../d1/schema/runs.ts";
import { among, type OwnedTable } from "../../../d1/store.ts";
import { keys } from "../../../r2-assets/keys.ts";
import type { Desk } from "../../desk/desk.ts";
import { after, DAY } from "../../desk/time.ts";
import { historyEnd, pastMailRetention } from "../../mail/transcripts.ts";
import { IS_FOLLOW_UP } from "../../runs/queue-run.ts";

/** As many keys as one call to R2 deletes. */
export const PRUNED_AT_ONCE = 1000;

const daysAgo = (desk: Desk, days: number) => after(desk.now(), -days * DAY);

async function deleteRows(desk: Desk, table: OwnedTable, where: SQL | undefined): Promise<number> {
  const seqs = (await desk.store.pick(table, { seq: table.seq }, { where, limit: PRUNED_AT_ONCE })).map(({ seq }) =>
    Number(seq),
  );
  if (seqs.length > 0) await desk.commit(desk.store.delete(table, and(where, among(table.seq, seqs))));
  return seqs.length;
}

async function deleteFiles(desk: Desk, files: { key: string }[]): Promise<number> {
  if (files.length > 0) await desk.files.delete(files.map(({ key }) => key));
  return files.length;
}

/** Files go first, so that a crash leaves rows to find the rest by. */
async function transcripts(desk: Desk): Promise<number> {
  const where = or(lt(steps.at, daysAgo(desk, desk.settings.retention.transcriptDays)), await pastMailRetention(desk));
  const old = await desk.store.pick(steps, { seq: steps.seq, key: steps.key }, { where, limit: PRUNED_AT_ONCE });
  await deleteFiles(desk, old);
  return deleteRows(
    desk,
    steps,
    among(
      steps.seq,
      old.map(({ seq }) => seq),
    ),
  );
}

/** Only slots and follow-ups, such as a quiet Matrix room's: the row of an event's run is what keeps that event from running twice. */
function idleRuns(desk: Desk): Promise<number> {
  const old = lt(runs.at, daysAgo(desk, desk.settings.retention.idleRunDays));
  const empty = and(among(runs.state, ["idle", "skipped", "missed"]), eq(runs.cost, 0));
  const hasSteps = desk.store.exists(steps, eq(steps.runId, runs.id));
  return deleteRows(desk, runs, and(or(eq(runs.trigger, "schedule"), IS_FOLLOW_UP), empty, old, not(hasSteps)));
}

/** A rollback builds from the pages' rows, so it needs none of these. An id starts with the number, even where no row came of it. */
async function snapshots(desk: Desk): Promise<number> {
  const ended = lt(releases.endedAt, daysAgo(desk, desk.settings.retention.snapshotDays));
  const newestOld = await desk.store.one(releases, ended, desc(releases.seq));
  if (!newestOld) return 0;
  const isOld = ({ key }: { key: string }) => Number(/^releases\/r(\d+)_/.exec(key)?.[1]) <= newestOld.number;
  return deleteFiles(desk, (await desk.files.list("releases/")).filter(isOld));
}

async function strayUploads(desk: Desk): Promise<number> {
  const uploads = await desk.files.list(keys.upload(""));
  return deleteFiles(
    desk,
    uploads.filter(({ uploaded }) => uploaded < daysAgo(desk, 1)),
  );
}

/** A robots.txt is fetched again after a day. */
function oldRobotsFiles(desk: Desk): Promise<number> {
  return deleteRows(desk, robotsFiles, lt(robotsFiles.fetchedAt, daysAgo(desk, 1)));
}

/** A chat of version 0.1.0 has no day on which its history goes, and gets none unless somebody writes in it again. */
async function dateHistories(desk: Desk): Promise<void> {
  const undated = and(isNotNull(conversations.historyKey), isNull(conversations.historyPurgeAt));
  await desk.commit(desk.store.update(conversations, { historyPurgeAt: historyEnd(desk) }, undated));
}

/** Deletes one batch of each thing that has outlived its use, and counts it. Audit log, tombstones and sources are not among them. */
export async function prune(desk: Desk): Promise<number> {
  await dateHistories(desk);
  let pruned = 0;
  for (const some of [transcripts, idleRuns, snapshots, strayUploads, oldRobotsFiles]) pruned += await some(desk);
  return pruned;
}
