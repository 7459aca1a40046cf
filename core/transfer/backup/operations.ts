import { and, eq, ne, not } from "drizzle-orm";
import { z } from "zod";
import { BACKUP_REASONS, BACKUP_STATES, backups, RESTORE_STATES, restores } from "../../../d1/schema/transfer.ts";
import { BackupFiles, backupKeys } from "../../../r2-assets/backup-files.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { cockpitUrl, notFound, operation } from "../../base/operation.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging } from "../../base/shapes.ts";
import { switchRefusal } from "../../base/switches.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { eventRunId, queueRun } from "../../runs/queue-run.ts";
import { taskSwitch } from "../../runs/task.ts";
import { restoreApproval } from "./approvals.ts";
import { hashOfManifest, manifestOf } from "./check.ts";
import { fileSeal, rowsIn } from "./manifest.ts";
import { end, lookAgainAt, UNFINISHED } from "./restore-state.ts";
import { BACKUP } from "./step.ts";
import { wantBackup } from "./take.ts";

const forAdmins = { callers: ["operator" as const], role: "admin" as const };
const started = z.object({ id: z.string(), run: z.string() });

export const sealedFile = z.object({
  key: z.string().min(1).max(800),
  bytes: z.coerce.number().int().min(0),
  md5: z.string().regex(/^[0-9a-f]{32}$/),
  type: z.string().max(200),
  seal: z.string().default(""),
});

export const createBackup = operation({
  ...forAdmins,
  name: "backup_create",
  summary: "Copy the database to R2 now.",
  noForm: true,
  input: z.object({}),
  output: started,
  async run(ctx) {
    const id = newId("b");
    const no =
      (await switchRefusal(ctx, [taskSwitch(BACKUP)])) ??
      (await ctx.commit(wantBackup(ctx, id, "manual"), queueRun(ctx, BACKUP, id)));
    return no ?? { id, run: eventRunId(BACKUP, id) };
  },
});

export const listBackups = operation({
  ...forAdmins,
  name: "backup_list",
  summary: "List the backups in R2, newest first.",
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({
      id: z.string(),
      reason: z.enum(BACKUP_REASONS),
      state: z.enum(BACKUP_STATES),
      createdAt: z.date(),
      rows: z.int(),
      bytes: z.int(),
    }),
  ),
  run: (ctx, input) => ctx.store.page(backups, input),
});

export const listFiles = operation({
  ...forAdmins,
  name: "backup_files",
  summary: "List the files in R2 that belong in a backup. `nightdesk backup` fetches them.",
  reads: true,
  input: z.object({ after: z.string().max(2000).optional().describe("The `next` of the page before") }),
  output: z.object({ files: z.array(sealedFile), next: z.string().nullable() }),
  async run(ctx, { after }) {
    const { files, next } = await new BackupFiles(ctx.ports.bucket, ctx.owner).page(after);
    return { files: files.map((file) => ({ ...file, seal: fileSeal(ctx, file) })), next };
  },
});

export const openUpload = operation({
  ...forAdmins,
  name: "backup_receive",
  summary: "Make room in R2 for a backup that `nightdesk restore` uploads.",
  noForm: true,
  input: z.object({}),
  output: z.object({ id: z.string() }),
  async run(ctx) {
    const id = newId("b");
    return (await ctx.commit(wantBackup(ctx, id, "uploaded"))) ?? { id };
  },
});

/** Stores a piece of an uploaded backup: its manifest, a part of its rows, or `files/` and a file's key. Nothing is in use yet. */
export async function receivePiece(
  ctx: Context,
  id: string,
  piece: z.output<typeof sealedFile>,
  body: ReadableStream,
): Promise<object> {
  const file = /^files\/(.+)$/s.exec(piece.key)?.[1];
  if (!file && !/^(manifest|rows-\d+)\.json$/.test(piece.key))
    return refusal("INVALID_INPUT", `${piece.key} is no piece of a backup.`);
  const open = and(eq(backups.id, id), eq(backups.state, "receiving"));
  const isOpen = onlyIf(ctx.store.exists(backups, open), "NOT_FOUND", `${id} is not being uploaded.`);
  const unsealed = file !== undefined && piece.seal !== fileSeal(ctx, { ...piece, key: file });
  const no = await ctx.commit(isOpen, unsealed && ctx.store.update(backups, { unsealed }, open));
  if (no) return no;
  return new BackupFiles(ctx.ports.bucket, ctx.owner)
    .receive({ ...piece, key: backupKeys.folder(id) + piece.key }, body)
    .then(
      () => ({}),
      (error: unknown) => refusal("BAD_BACKUP", `${piece.key} was not stored: ${messageOf(error)}`),
    );
}

async function requestRestore(ctx: Context, backupId: string): Promise<z.infer<typeof started> | Refusal> {
  // The bucket has the last word, so that a backup outlives the database that listed it.
  const files = new BackupFiles(ctx.ports.bucket, ctx.owner);
  if ((await files.count(backupKeys.manifest(backupId))) === 0) return notFound("finished backup", backupId);
  const unsealed = (await files.count(backupKeys.files(backupId))) > 0;
  const listed = await manifestOf(ctx, backupId);
  if (refused(listed)) return listed;
  const set = { state: "ready", rows: rowsIn(listed) } as const;
  const found = { ...set, id: backupId, reason: "uploaded", unsealed, createdAt: ctx.now() } as const;
  const earlier = await ctx.store.one(restores, eq(restores.state, "waiting"));
  const id = newId("restore");
  const no = await ctx.commit(
    onlyIf(
      not(ctx.store.exists(restores, and(UNFINISHED, ne(restores.id, earlier?.id ?? "")))),
      "BUSY",
      "A restore is under way.",
    ),
    earlier && [end(ctx, earlier, "Another was asked for."), voidApproval(ctx, restoreApproval, ctx.owner)],
    ctx.store.insert(backups, found, { key: [backups.id], set }),
    ctx.store.insert(restores, {
      id,
      backupId,
      manifestHash: await hashOfManifest(ctx, listed),
      state: "checking",
      dueAt: lookAgainAt(ctx),
    }),
    queueRun(ctx, BACKUP, id),
  );
  return no ?? { id, run: eventRunId(BACKUP, id) };
}

export const restoreBackup = operation({
  ...forAdmins,
  name: "backup_restore",
  summary: "Check a backup in R2, and ask a person to approve its restore. Nothing changes until then.",
  noForm: true,
  input: z.object({ id: anId.describe("From `nightdesk backup list`") }),
  output: started,
  run: (ctx, { id }) => requestRestore(ctx, id),
});

export const showRestore = operation({
  ...forAdmins,
  name: "restore_show",
  summary: "Show how far a restore has come.",
  reads: true,
  input: z.object({ id: anId }),
  output: z.object({ state: z.enum(RESTORE_STATES), reason: z.string().nullable(), inbox: z.string() }),
  async run(ctx, { id }) {
    const restore = await ctx.store.one(restores, eq(restores.id, id));
    return restore ? { ...restore, inbox: cockpitUrl(ctx, "approvals") } : notFound("restore", id);
  },
});
