import { and, count, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { people } from "../../../d1/schema/governance.ts";
import { backups, type Restore, stagedRows } from "../../../d1/schema/transfer.ts";
import { ownedTables, stageRows } from "../../../d1/snapshot.ts";
import { BackupFiles, backupKeys } from "../../../r2-assets/backup-files.ts";
import type { Desk } from "../../desk/desk.ts";
import { hashOf } from "../../desk/ids.ts";
import { type Refusal, refusal, refused } from "../../desk/refusal.ts";
import { requestApproval } from "../../governance/approvals/approval.ts";
import { documentSetRefusal } from "../../governance/documents/check.ts";
import { currentDocuments } from "../../governance/documents/documents.ts";
import { diffOf } from "../../governance/documents/save.ts";
import { restoreApproval } from "./approvals.ts";
import { type Manifest, manifest, manifestSeal, rowsIn } from "./manifest.ts";
import { move } from "./restore-state.ts";
import { type Step, stagedFor, step } from "./step.ts";

const MAX_PIECE_BYTES = 8 * 2 ** 20;
/** Owners share the range of `seq`, so none may use it up. */
const MAX_SEQ = 2 ** 40;

const part = z.array(z.tuple([z.string(), z.object({ seq: z.int().min(1).max(MAX_SEQ) })]));
const bad = (message: string) => refusal("BAD_BACKUP", message);
const jsonOf = (text: string) => new Response(text).json().catch(() => undefined);

async function pieceOf(desk: Desk, key: string): Promise<string | Refusal> {
  const object = await desk.files.get(key);
  if (object && object.size <= MAX_PIECE_BYTES) return object.text();
  await object?.body.cancel();
  return bad(`Its ${key.split("/").at(-1)} is missing or too large. Use another copy.`);
}

/** A backup's manifest, if this owner's database can take all that it names. */
export async function manifestOf(desk: Desk, backup: string): Promise<Manifest | Refusal> {
  const text = await pieceOf(desk, backupKeys.manifest(backup));
  if (refused(text)) return text;
  const { data, error } = manifest.safeParse(await jsonOf(text));
  if (!data) return bad(`Its manifest cannot be read. ${z.prettifyError(error)}`);
  if (data.owner !== desk.owner)
    return bad(`It is a backup of ${data.owner}, and can be restored only to an owner of that name.`);
  if (data.rehearsal && !desk.ports.config.REHEARSAL)
    return bad("It is a backup of a rehearsal. What a stand-in wrote and checked cannot go on a real site.");
  const present = new Map((await ownedTables(desk.ports.db)).map(({ name, columns }) => [name, columns]));
  const unknown = Object.entries(data.tables).flatMap(([name, { columns }]) =>
    present.has(name)
      ? columns.filter((column) => !present.get(name)?.includes(column)).map((column) => `${name}.${column}`)
      : [name],
  );
  return unknown.length > 0
    ? bad(`This database has no ${unknown.join(", ")}. Restore with the version that made the backup.`)
    : data;
}

export function hashOfManifest(listed: Manifest): string {
  return hashOf(JSON.stringify(listed));
}

/** The manifest as it was when the restore was asked for. */
export async function pinnedManifest(desk: Desk, restore: Restore): Promise<Manifest | Refusal> {
  const listed = await manifestOf(desk, restore.backupId);
  return refused(listed) || hashOfManifest(listed) === restore.manifestHash
    ? listed
    : bad("Its manifest was replaced meanwhile.");
}

async function readPart(desk: Desk, restore: Restore, { parts }: Manifest): Promise<Step> {
  const text = await pieceOf(desk, backupKeys.part(restore.backupId, restore.partsRead));
  if (refused(text)) return text;
  if (hashOf(text) !== parts[restore.partsRead] || !part.safeParse(await jsonOf(text)).success)
    return bad(`Its rows-${restore.partsRead}.json is damaged or was edited. Use another copy.`);
  return step(desk, [
    move(desk, restore, { partsRead: restore.partsRead + 1 }),
    stageRows(desk.owner, restore.id, text),
  ]);
}

const field = (name: string) => sql<string>`${stagedRows.data} ->> ${name}`;

async function stagedDocuments(desk: Desk, { id }: Restore): Promise<Map<string, string>> {
  const where = and(stagedFor(id, "documents"), field("current"));
  const rows = await desk.store.pick(stagedRows, { path: field("path"), body: field("body") }, { where });
  return new Map(rows.map(({ path, body }) => [path, body]));
}

async function peopleLeftOut(desk: Desk, { id }: Restore): Promise<string[]> {
  const present = desk.store.select(people, people.identity, isNull(people.trashedAt));
  const where = and(stagedFor(id, "people"), isNull(field("trashed_at")), sql`${field("identity")} not in ${present}`);
  const rows = await desk.store.pick(
    stagedRows,
    { identity: field("identity"), role: field("role") },
    { where, limit: 200 },
  );
  return rows.map(({ identity, role }) => `${identity} (${role})`);
}

/** All that the person is shown comes from the staged rows themselves, which nobody can change any more. */
async function ask(desk: Desk, restore: Restore, listed: Manifest): Promise<Step> {
  const selection = { where: stagedFor(restore.id), groupBy: [stagedRows.tableName] };
  const counts = await desk.store.pick(stagedRows, { name: stagedRows.tableName, rows: count() }, selection);
  const rows = counts.reduce((sum, one) => sum + one.rows, 0);
  if (rows !== rowsIn(listed) || counts.some((one) => one.rows !== listed.tables[one.name]?.rows))
    return bad("It does not hold the rows that its manifest lists. Use another copy.");

  const theirs = await stagedDocuments(desk, restore);
  const invalid = documentSetRefusal(desk.ports.areas, theirs);
  if (invalid) return bad(`Its documents are not valid in this version. ${invalid.message}`);
  const ours = new Map((await currentDocuments(desk)).map(({ path, body }) => [path, body]));
  const changes = [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((path) => ours.get(path) !== theirs.get(path))
    .map((path) => ({ path, diff: diffOf(ours.get(path) ?? "", theirs.get(path) ?? "") }));

  const backup = await desk.store.one(backups, eq(backups.id, restore.backupId));
  const payload = {
    id: restore.id,
    takenAt: listed.takenAt,
    sealed: !backup?.unsealed && listed.seal === manifestSeal(desk, listed),
    rows,
    files: await new BackupFiles(desk.ports.bucket, desk.owner).count(backupKeys.files(restore.backupId)),
    changes,
    peopleLeftOut: await peopleLeftOut(desk, restore),
  };
  const title = `Restore the backup of ${listed.takenAt.slice(0, 16).replace("T", " ")} UTC`;
  const approval = requestApproval(desk, restoreApproval, { subject: desk.owner, title, payload, urgent: true });
  return step(desk, [move(desk, restore, { state: "waiting" }), approval], "A restore waits for a person.");
}

/** Reads a backup into the staging table, a part at a time, and then asks a person. Nothing else changes. */
export async function checkStep(desk: Desk, restore: Restore): Promise<Step> {
  const listed = await pinnedManifest(desk, restore);
  if (refused(listed)) return listed;
  return restore.partsRead < listed.parts.length ? readPart(desk, restore, listed) : ask(desk, restore, listed);
}
