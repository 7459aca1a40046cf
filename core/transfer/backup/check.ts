import { and, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { appliedMigrations } from "../../../d1/deployment.ts";
import { people } from "../../../d1/schema/governance.ts";
import { charges } from "../../../d1/schema/model.ts";
import { backups, type Restore, stagedRows } from "../../../d1/schema/transfer.ts";
import type { Scratch } from "../../../d1/scratch.ts";
import { ownedTables, stageRows } from "../../../d1/snapshot.ts";
import { BackupFiles, backupKeys } from "../../../r2-assets/backup-files.ts";
import type { Context } from "../../base/context.ts";
import { hashOf } from "../../base/ids.ts";
import { checked } from "../../base/input-faults.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { SETTINGS_PATH, salvagedSettings } from "../../base/settings/settings.ts";
import { requestApproval } from "../../governance/approvals/approval.ts";
import { documentSetRefusal } from "../../governance/documents/check.ts";
import { restoreApproval, restoreProposal } from "./approvals.ts";
import { atStakeIn, stagedDocuments } from "./losses.ts";
import { type Manifest, manifest, manifestSeal, migrationsOf, rowsIn } from "./manifest.ts";
import { move } from "./restore-state.ts";
import { type Step, stagedField, stagedFor, step } from "./step.ts";

const MAX_PIECE_BYTES = 8 * 2 ** 20;
/** Owners share the range of `seq`, so none may use it up. */
const MAX_SEQ = 2 ** 40;

const part = z.array(z.tuple([z.string(), z.object({ seq: z.int().min(1).max(MAX_SEQ) })]));
const bad = (message: string) => refusal("BAD_BACKUP", message);
const jsonOf = (text: string) => new Response(text).json().catch(() => undefined);

async function pieceOf(ctx: Context, key: string): Promise<string | Refusal> {
  const object = await ctx.files.get(key);
  if (object && object.size <= MAX_PIECE_BYTES) return object.text();
  await object?.body.cancel();
  return bad(`Its ${key.split("/").at(-1)} is missing or too large. Use another copy.`);
}

/** A backup's manifest, if this owner's database can take all that it names. */
export async function manifestOf(ctx: Context, backup: string): Promise<Manifest | Refusal> {
  const text = await pieceOf(ctx, backupKeys.manifest(backup));
  if (refused(text)) return text;
  const data = checked(manifest, await jsonOf(text));
  if (refused(data)) return bad(`Its manifest cannot be read. ${data.message}`);
  if (data.owner !== ctx.owner)
    return bad(`It is a backup of ${data.owner}, and can be restored only to an owner of that name.`);
  if (data.rehearsal && !ctx.ports.config.REHEARSAL)
    return bad("It is a backup of a rehearsal. What a stand-in wrote and checked cannot go on a real site.");
  return migrationsOf(data) > (await appliedMigrations(ctx.ports.db)).length
    ? bad("It was made by a newer Nightdesk. Upgrade first.")
    : data;
}

/** Covers the schema too, since rows that were staged for one do not fit the next. */
export async function hashOfManifest(ctx: Context, listed: Manifest): Promise<string> {
  return hashOf(JSON.stringify([listed, await appliedMigrations(ctx.ports.db)]));
}

/** The manifest as it was when the restore was asked for. */
export async function pinnedManifest(ctx: Context, restore: Restore): Promise<Manifest | Refusal> {
  const listed = await manifestOf(ctx, restore.backupId);
  return refused(listed) || (await hashOfManifest(ctx, listed)) === restore.manifestHash
    ? listed
    : bad("Its manifest was replaced, or Nightdesk was upgraded, meanwhile.");
}

async function readPart(ctx: Context, scratch: Scratch, restore: Restore, listed: Manifest): Promise<Step> {
  const unknown = restore.partsRead === 0 ? scratch.open(migrationsOf(listed), listed.tables) : [];
  if (unknown.length > 0) return bad(`Its version of the database has no ${unknown.join(", ")}. Use another copy.`);
  const text = await pieceOf(ctx, backupKeys.part(restore.backupId, restore.partsRead));
  if (refused(text)) return text;
  if (hashOf(text) !== listed.parts[restore.partsRead] || !part.safeParse(await jsonOf(text)).success)
    return bad(`Its rows-${restore.partsRead}.json is damaged or was edited. Use another copy.`);
  scratch.add(ctx.owner, listed.tables, text);
  return step(ctx, move(ctx, restore, { partsRead: restore.partsRead + 1 }));
}

async function peopleLeftOut(ctx: Context, { id }: Restore): Promise<string[]> {
  const present = ctx.store.select(people, people.identity, isNull(people.trashedAt));
  const where = and(
    stagedFor(id, "people"),
    isNull(stagedField("trashed_at")),
    sql`${stagedField("identity")} not in ${present}`,
  );
  const rows = await ctx.store.pick(
    stagedRows,
    { identity: stagedField("identity"), role: stagedField("role") },
    { where, limit: 200 },
  );
  return rows.map(({ identity, role }) => `${identity} (${role})`);
}

/** A restore keeps what was spent and brings back the settings, so another currency would relabel the amounts. */
async function currencyRefusal(ctx: Context, staged: Map<string, string>): Promise<Refusal | undefined> {
  const { currency, perDollar } = salvagedSettings(ctx.owner, staged.get(SETTINGS_PATH) ?? "").settings.money;
  if (currency === ctx.settings.money.currency || !(await ctx.store.one(charges, undefined))) return undefined;
  const cure = `Set money.currency to ${currency} and money.perDollar to ${perDollar}, which converts what was spent, and restore again.`;
  return refusal("OTHER_CURRENCY", `The backup counts money in ${currency}. ${cure}`);
}

/** All that the person is shown comes from the staged rows themselves, which nobody can change any more. */
async function ask(ctx: Context, restore: Restore, listed: Manifest): Promise<Step> {
  const staged = await stagedDocuments(ctx, restore.id);
  const invalid = documentSetRefusal(ctx.ports.areas, staged);
  if (invalid) return bad(`Its documents are not valid in this version. ${invalid.message}`);
  const otherCurrency = await currencyRefusal(ctx, staged);
  if (otherCurrency) return otherCurrency;

  const backup = await ctx.store.one(backups, eq(backups.id, restore.backupId));
  const payload = {
    id: restore.id,
    takenAt: listed.takenAt,
    sealed: !backup?.unsealed && listed.seal === manifestSeal(ctx, listed),
    rows: rowsIn(listed),
    files: await new BackupFiles(ctx.ports.bucket, ctx.owner).count(backupKeys.files(restore.backupId)),
    ...(await atStakeIn(ctx, restore.id)),
    peopleLeftOut: await peopleLeftOut(ctx, restore),
  };
  const approval = requestApproval(ctx, restoreApproval, { ...restoreProposal(ctx, payload), urgent: true });
  return step(ctx, [move(ctx, restore, { state: "waiting", dueAt: null }), approval], "A restore waits for a person.");
}

/** Reads a backup, migrates it and stages it, a part at a time, and then asks a person. Nothing else changes. */
export async function checkStep(ctx: Context, restore: Restore): Promise<Step> {
  const { scratch, db } = ctx.ports;
  if (!scratch) throw new Error("Only a run can check a backup.");
  const listed = await pinnedManifest(ctx, restore);
  if (refused(listed)) return listed;
  const staged = restore.partsRead - listed.parts.length;
  if (staged < 0) return readPart(ctx, scratch, restore, listed);
  if (staged === 0 && !scratch.migrate(ctx.owner, migrationsOf(listed), listed.tables, await ownedTables(db)))
    return bad("It does not hold the rows that its manifest lists. Use another copy.");
  const rows = scratch.part(staged);
  if (rows === undefined) return ask(ctx, restore, listed);
  return step(ctx, [move(ctx, restore, { partsRead: restore.partsRead + 1 }), stageRows(ctx.owner, restore.id, rows)]);
}
