import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, openAsBlob } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf } from "../../core/base/refusal.ts";
import type { showRun } from "../../core/runs/operations/runs.ts";
import { manifest } from "../../core/transfer/backup/manifest.ts";
import {
  type listBackups,
  type listFiles,
  sealedFile,
  type showRestore,
} from "../../core/transfer/backup/operations.ts";
import { backupKeys } from "../../r2-assets/backup-files.ts";
import type { Client, ResultOf } from "../client.ts";
import { CommandError } from "../output.ts";
import { inParallel } from "./in-parallel.ts";

// On disk: OWNER/files/MD5 holds each file once, and OWNER/TIME/ holds one backup's rows, its list of files and, last, its manifest.

type SealedFile = z.output<typeof sealedFile>;
type Started = { id: string; run: string };

const POLL_MS = 250;
const MANIFEST = "manifest.json";
const FILE_LIST = "files.json";
const PRIVATE = { recursive: true, mode: 0o700 };

const exists = (file: string) => stat(file).then(Boolean, () => false);

async function digestOf(algorithm: "md5" | "sha256", file: string): Promise<string> {
  const hash = createHash(algorithm);
  await pipeline(createReadStream(file), hash);
  return hash.digest("hex");
}

async function filesOn(client: Client): Promise<SealedFile[]> {
  const all: SealedFile[] = [];
  for (let after: string | undefined, more = true; more; ) {
    const { files, next } = await client.call<ResultOf<typeof listFiles>>("backup_files", { after });
    all.push(...files);
    [after, more] = [next ?? undefined, next !== null];
  }
  return all;
}

/** Waits for what the backup task is doing. Any of its runs may finish the work, so a run is only asked whether it has failed. */
async function waitFor<T>(client: Client, run: string, result: () => Promise<T | undefined>): Promise<T> {
  for (;;) {
    const { state, summary } = await client.call<ResultOf<typeof showRun>>("run_show", { id: run });
    const found = await result();
    if (found) return found;
    if (state !== "queued" && state !== "running")
      throw new CommandError(`The run ${run} ended as ${state}: ${summary}`);
    await sleep(POLL_MS);
  }
}

async function download(client: Client, key: string, file: string): Promise<void> {
  const { body } = await client.send(`/api/backups/download?key=${encodeURIComponent(key)}`);
  await pipeline(body as AsyncIterable<Uint8Array>, createWriteStream(file, { mode: 0o600 }));
}

/** Fetches a file unless the folder has it. False if it has been deleted or replaced since it was listed. */
async function keepFile(client: Client, folder: string, { key, md5 }: SealedFile): Promise<boolean> {
  const file = join(folder, z.hex().parse(md5));
  if ((await exists(file)) && (await digestOf("md5", file)) === md5) return true;
  const partial = `${file}.${crypto.randomUUID()}`;
  try {
    await download(client, key, partial);
    return (await digestOf("md5", partial)) === md5 && (await rename(partial, file).then(() => true));
  } catch (error) {
    if (error instanceof CommandError && error.code === "NOT_FOUND") return false;
    throw error;
  } finally {
    await rm(partial, { force: true });
  }
}

/** Backs one owner up into a folder. Files that an earlier backup left there are not fetched again. */
export async function backUp(
  client: Client,
  dir: string,
): Promise<{ owner: string; folder: string; rows: number; files: number }> {
  const { id, run } = await client.call<Started>("backup_create");
  const ready = async () =>
    (await client.call<ResultOf<typeof listBackups>>("backup_list")).items.find(
      (one) => one.id === id && one.state === "ready",
    );
  const { rows } = await waitFor(client, run, ready);
  const text = await (await client.send(`/api/backups/download?key=${backupKeys.manifest(id)}`)).text();
  const { owner, takenAt, parts } = manifest.parse(JSON.parse(text));
  const [folder, pool] = [join(dir, owner, takenAt.replaceAll(":", "-")), join(dir, owner, "files")];
  await Promise.all([mkdir(folder, PRIVATE), mkdir(pool, PRIVATE)]);
  // It holds mail and contacts, and may lie in a project that is pushed.
  await writeFile(join(dir, owner, ".gitignore"), "*\n");

  await inParallel("parts", [...parts.entries()], async ([n, hash]) => {
    const file = join(folder, `rows-${n}.json`);
    await download(client, backupKeys.part(id, n), file);
    if ((await digestOf("sha256", file)) !== hash) throw new CommandError(`${file} arrived damaged. Back up again.`);
  });
  const kept: SealedFile[] = [];
  await inParallel(
    "files",
    await filesOn(client),
    async (file) => (await keepFile(client, pool, file)) && kept.push(file),
  );
  await writeFile(join(folder, FILE_LIST), JSON.stringify(kept), { mode: 0o600 });
  await writeFile(join(folder, MANIFEST), text, { mode: 0o600 });
  return { owner, folder, rows, files: kept.length };
}

async function readChecked<T>(file: string, schema: z.ZodType<T>): Promise<T> {
  try {
    return schema.parse(JSON.parse((await readFile(file, "utf8")).replace(/^\uFEFF/, "")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new CommandError(`${file} cannot be read. ${cause}`, "BAD_BACKUP");
  }
}

/** The backups that a folder stands for: itself, or the newest complete one of each owner below it. */
export async function backupsIn(dir: string, depth = 2): Promise<{ folder: string; owner: string; project: string }[]> {
  if (await exists(join(dir, MANIFEST)))
    return [{ ...(await readChecked(join(dir, MANIFEST), manifest)), folder: dir }];
  const names = depth === 0 ? [] : await readdir(dir).catch(() => []);
  const below = names.filter((name) => name !== "files").sort();
  const found = (await Promise.all(below.map((name) => backupsIn(join(dir, name), depth - 1)))).flat();
  return [...new Map(found.map((backup) => [backup.owner, backup])).values()];
}

async function upload(
  client: Client,
  id: string,
  file: string,
  piece: Pick<SealedFile, "key"> & Partial<SealedFile>,
): Promise<void> {
  if (!(await exists(file)))
    throw new CommandError(`${file} is missing from the backup. Use another copy.`, "BAD_BACKUP");
  const [body, md5] = await Promise.all([openAsBlob(file), digestOf("md5", file)]);
  if (piece.md5 && piece.md5 !== md5) throw new CommandError(`${file} is damaged. Use another copy.`, "BAD_BACKUP");
  const { key, type = "application/json", seal = "" } = piece;
  await client.send(
    `/api/backups/${id}/upload?${new URLSearchParams({ key, type, seal, md5, bytes: `${body.size}` }).toString()}`,
    body,
  );
}

/** Uploads a backup, with only those of its files that the server lacks, and gives its id there. */
export async function uploadBackup(client: Client, folder: string): Promise<string> {
  const { parts } = await readChecked(join(folder, MANIFEST), manifest);
  const files = await readChecked(join(folder, FILE_LIST), z.array(sealedFile));
  const present = new Set((await filesOn(client)).map(({ key }) => key));
  const { id } = await client.call<{ id: string }>("backup_receive");
  await inParallel("parts", [MANIFEST, ...parts.map((_, n) => `rows-${n}.json`)], (key) =>
    upload(client, id, join(folder, key), { key }),
  );
  const missing = files.filter(({ key }) => !present.has(key));
  await inParallel("files", missing, (file) =>
    upload(client, id, join(folder, "../files", file.md5), { ...file, key: `files/${file.key}` }),
  );
  return id;
}

/** Has a backup on the server checked, and gives the inbox where its restore then waits. */
export async function proposeRestore(client: Client, backup: string): Promise<{ restore: string; inbox: string }> {
  const { id, run } = await client.call<Started>("backup_restore", { id: backup });
  const { state, reason, inbox } = await waitFor(client, run, async () => {
    const shown = await client.call<ResultOf<typeof showRestore>>("restore_show", { id });
    return shown.state === "checking" ? undefined : shown;
  });
  if (state === "ended") throw new CommandError(`This backup cannot be restored. ${reason}`, "BAD_BACKUP");
  return { restore: id, inbox };
}
