import { and, count, desc, eq, lt, ne, not, type SQL, sql } from "drizzle-orm";
import { appliedMigrations } from "../../../d1/deployment.ts";
import { type Backup, backups, restores, stagedRows } from "../../../d1/schema/transfer.ts";
import { PART_BYTES } from "../../../d1/scratch.ts";
import { fingerprintOf, ownedTables, stageSnapshot, type Table } from "../../../d1/snapshot.ts";
import { among } from "../../../d1/store.ts";
import { BackupFiles, backupKeys } from "../../../r2-assets/backup-files.ts";
import type { Context, Write } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { after, DAY } from "../../base/time.ts";
import { ownerOf } from "../../governance/owners.ts";
import { FORMAT, type Manifest, manifestSeal } from "./manifest.ts";
import { UNFINISHED } from "./restore-state.ts";
import { type Step, stagedFor, step } from "./step.ts";

const PART_ROWS = 4000;

export function wantBackup(ctx: Context, id: string, reason: Backup["reason"]): Write {
  return ctx.store.insert(backups, {
    id,
    reason,
    state: reason === "uploaded" ? "receiving" : "wanted",
    createdAt: ctx.now(),
  });
}

const newestTaken = (ctx: Context) =>
  ctx.store.one(backups, and(eq(backups.state, "ready"), ne(backups.reason, "uploaded")), desc(backups.seq));
const change = (ctx: Context, { id }: Backup, set: Partial<Backup>) =>
  ctx.store.update(backups, set, eq(backups.id, id));

export async function changedSinceBackup(ctx: Context): Promise<boolean> {
  const now = await fingerprintOf(ctx.ports.db, ctx.owner, await ownedTables(ctx.ports.db));
  return now !== (await newestTaken(ctx))?.fingerprint;
}

/** What the staged rows of a backup are, counted in the transaction that stages them. */
function contentsOf({ store }: Context, { id }: Backup, tables: Table[]): { tables: SQL; rows: SQL } {
  const rows = (where?: SQL) => store.select(stagedRows, count(), and(stagedFor(id), where));
  const contents = sql`json_object('columns', value -> 'columns', 'rows', ${rows(eq(stagedRows.tableName, sql`value ->> 'name'`))})`;
  return {
    tables: sql`(select json_group_object(value ->> 'name', ${contents}) from json_each(${JSON.stringify(tables)}))`,
    rows: rows(),
  };
}

async function freeze(ctx: Context, backup: Backup): Promise<Step> {
  const { db } = ctx.ports;
  const tables = await ownedTables(db);
  // Taken first, so that a change in between counts as not yet backed up.
  const fingerprint = await fingerprintOf(db, ctx.owner, tables);
  const migrations = (await appliedMigrations(db)).length;
  const frozen = { state: "copying", fingerprint, migrations, createdAt: ctx.now() } as const;
  return step(ctx, [
    stageSnapshot(ctx.owner, backup.id, tables),
    ctx.store.update(backups, { ...frozen, ...contentsOf(ctx, backup, tables) }, eq(backups.id, backup.id)),
  ]);
}

async function finish(ctx: Context, backup: Backup): Promise<Step> {
  const content: Omit<Manifest, "seal"> = {
    format: FORMAT,
    owner: ctx.owner,
    project: (await ownerOf(ctx)).pagesProject,
    takenAt: backup.createdAt.toISOString(),
    migrations: backup.migrations ?? undefined,
    tables: backup.tables ?? {},
    parts: backup.parts,
    tombstones: await ctx.tombstones.all(),
    rehearsal: Boolean(ctx.ports.config.REHEARSAL),
  };
  await ctx.files.putJson(backupKeys.manifest(backup.id), { ...content, seal: manifestSeal(ctx, content) });
  return step(ctx, change(ctx, backup, { state: "ready" }), `Backed up ${backup.rows} rows as ${backup.id}.`);
}

async function copyPart(ctx: Context, backup: Backup): Promise<Step> {
  const line = sql<string>`'["' || ${stagedRows.tableName} || '",' || ${stagedRows.data} || ']'`;
  const orderBy = sql`${stagedRows.tableName}, ${stagedRows.seq}`;
  const sized = { seq: stagedRows.seq, bytes: sql<number>`octet_length(${stagedRows.data})` };
  const next = await ctx.store.pick(stagedRows, sized, { where: stagedFor(backup.id), orderBy, limit: PART_ROWS });
  if (next.length === 0) return finish(ctx, backup);
  let total = 0;
  const taken = next.filter(({ bytes }, n) => {
    total += bytes;
    return n === 0 || total <= PART_BYTES;
  });
  const where = among(
    stagedRows.seq,
    taken.map(({ seq }) => seq),
  );
  const rows = await ctx.store.pick(stagedRows, { line }, { where, orderBy: stagedRows.seq });
  const part = `[\n${rows.map((row) => row.line).join(",\n")}\n]\n`;
  await ctx.files.put(backupKeys.part(backup.id, backup.parts.length), part, "application/json");
  const grown = { parts: [...backup.parts, hashOf(part)], bytes: backup.bytes + Buffer.byteLength(part) };
  return step(ctx, [ctx.store.delete(stagedRows, where), change(ctx, backup, grown)]);
}

/** Takes the oldest unfinished backup one step further, if there is one. */
export async function backupStep(ctx: Context): Promise<Step | undefined> {
  const backup = await ctx.store.one(backups, among(backups.state, ["wanted", "copying"]), backups.seq);
  if (!backup) return undefined;
  return backup.state === "wanted" ? freeze(ctx, backup) : copyPart(ctx, backup);
}

/** Deletes some of a backup that is past its time, if there is one. */
export async function pruneStep(ctx: Context): Promise<Step | undefined> {
  const old = await ctx.store.one(
    backups,
    and(
      lt(backups.createdAt, after(ctx.now(), -ctx.settings.backups.keepDays * DAY)),
      among(backups.state, ["ready", "receiving"]),
      ne(backups.id, (await newestTaken(ctx))?.id ?? ""),
      not(ctx.store.exists(restores, and(eq(restores.backupId, backups.id), UNFINISHED))),
    ),
  );
  if (!old) return undefined;
  if (await new BackupFiles(ctx.ports.bucket, ctx.owner).deleteSome(old.id)) return {};
  return step(ctx, ctx.store.delete(backups, eq(backups.id, old.id)), `Deleted ${old.id}.`);
}
