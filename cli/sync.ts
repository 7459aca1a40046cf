import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hashOf } from "../core/base/ids.ts";
import { aPath } from "../core/governance/documents/documents.ts";
import type { listDocuments, saveDocument, showDocument } from "../core/governance/documents/operations.ts";
import { isBinary, isSiteFile } from "../core/governance/documents/site-files.ts";
import type { showStatus } from "../core/runs/operations/status.ts";
import type { Client, ResultOf } from "./client.ts";
import { CommandError, printable } from "./output.ts";
import { type ProjectFile, projectFiles } from "./project.ts";

/** The version that a file was last in step with. */
type Base = { version: number; hash: string };
type Stored = { path: string; version: number; body: string };

export interface Synced {
  path: string;
  result: string;
  link?: string;
  warning?: string;
}

export function reportSynced({ path, result, link, warning }: Synced): void {
  console.error(printable([`${path}: ${result}`, link, warning].filter(Boolean).join(". ")));
}

/** Which side has changed since the two were last in step. */
function drift(
  file: string | undefined,
  stored: Stored | undefined,
  base: Base | undefined,
): "none" | "file" | "stored" | "both" {
  if (file === stored?.body) return "none";
  const fileChanged = (file === undefined ? undefined : hashOf(file)) !== base?.hash;
  const storedChanged = stored?.version !== base?.version;
  return fileChanged && storedChanged ? "both" : fileChanged ? "file" : "stored";
}

async function compare(client: Client, files: ProjectFile[]) {
  const [{ owner }, { items }, all] = await Promise.all([
    client.call<ResultOf<typeof showStatus>>("status_show"),
    client.call<ResultOf<typeof listDocuments>>("document_list", { bodies: true }),
    readFile(client.syncFile, "utf8").then(JSON.parse, () => ({})) as Promise<Record<string, Record<string, Base>>>,
  ]);
  const bases = all[owner] ?? {};
  const paths = [...new Set([...files, ...items].map(({ path }) => aPath.parse(path)))].sort();
  const documents = paths.map((path) => {
    const { body, bytes } = files.find((file) => file.path === path) ?? {};
    const stored = (items as Stored[]).find((item) => item.path === path);
    return { path, body, bytes, stored, drift: drift(body, stored, bases[path]) };
  });
  async function remember(inStep: Stored[], gone: string[] = []): Promise<void> {
    for (const path of Object.keys(bases)) if (gone.includes(path) || !paths.includes(path)) delete bases[path];
    const same = documents.flatMap(({ drift, stored }) => (drift === "none" && stored ? [stored] : []));
    for (const { path, version, body } of [...same, ...inStep]) bases[path] = { version, hash: hashOf(body) };
    await mkdir(dirname(client.syncFile), { recursive: true });
    await writeFile(client.syncFile, JSON.stringify({ ...all, [owner]: bases }));
  }
  return { documents, remember };
}

function refuseConflicts(documents: { path: string; drift: string }[], force: boolean | undefined): void {
  const paths = documents.filter(({ drift }) => drift === "both").map(({ path }) => path);
  if (paths.length === 0 || force) return;
  const cure = "Compare them with nightdesk document show PATH, then keep one side with push --force or pull --force.";
  throw new CommandError(
    `The server has a newer version, and the file has changed too: ${paths.join(", ")}. ${cure}`,
    "NEWER_VERSION",
  );
}

/**
 * Saves the files that have changed, all or none. A newer version on the server is never overwritten without `force`.
 * A page or a theme's file that was pushed from this folder, and has been deleted in it, goes to the trash.
 */
export async function push(client: Client, files: ProjectFile[], force?: boolean): Promise<Synced[]> {
  const { documents, remember } = await compare(client, files);
  const present = documents.flatMap(({ body, ...document }) => (body === undefined ? [] : [{ ...document, body }]));
  refuseConflicts(present, force);
  const changed = present.filter(({ drift }) => drift === "file" || drift === "both");
  for (const { path, bytes } of changed)
    if (bytes)
      await client.call("document_upload", {
        path,
        file: await client.uploadBytes(path, new Blob([new Uint8Array(bytes)])),
      });
  const changes = changed.map(({ path, body, stored }) => ({ path, body, base: stored?.version ?? 0 }));
  const { items } =
    changes.length > 0
      ? await client.call<ResultOf<typeof saveDocument>>("document_save", { changes, note: "Pushed" })
      : { items: [] };
  const deleted = documents
    .filter(({ path, body, drift }) => body === undefined && drift === "file" && isSiteFile(path))
    .map(({ path }) => path);
  for (const id of deleted) await client.call("trash_put", { kind: "document", id });
  await remember(
    items.flatMap(({ path, result, version }, n) =>
      result === "waiting" ? [] : [{ path, version, body: changes[n]?.body ?? "" }],
    ),
    deleted,
  );
  const sent = new Set([...changes.map(({ path }) => path), ...deleted]);
  const left = documents.filter(({ path, drift }) => drift !== "none" && !sent.has(path));
  return [
    ...items.map(({ path, result, link, warning }) => ({ path, result, link, warning })),
    ...deleted.map((path) => ({ path, result: "moved to the trash" })),
    ...left.map(({ path, body, stored }) => ({
      path,
      result: body === undefined ? "only on the server" : stored ? "newer on the server" : "in the server's trash",
    })),
  ];
}

async function download(client: Client, path: string): Promise<Uint8Array> {
  const shown = await client.call<ResultOf<typeof showDocument>>("document_show", { path });
  const response = await fetch(new URL(shown.download ?? "", client.url));
  if (!response.ok) throw new CommandError(`${path} could not be fetched: the server answered ${response.status}.`);
  return response.bytes();
}

/** Writes the documents that are newer on the server. A file that has changed is never overwritten without `force`. */
export async function pull(client: Client, dir: string, force?: boolean): Promise<Synced[]> {
  const { documents, remember } = await compare(client, await projectFiles(dir));
  const present = documents.filter(({ stored }) => stored);
  refuseConflicts(present, force);
  const newer = present.flatMap(({ stored, body, drift }) =>
    stored && (drift === "stored" || drift === "both" || body === undefined) ? [stored] : [],
  );
  for (const { path, body } of newer) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), isBinary(path) ? await download(client, path) : body);
  }
  await remember(newer);
  const left = documents.filter(({ path, drift }) => drift !== "none" && !newer.some((one) => one.path === path));
  return [
    ...newer.map(({ path }) => ({ path, result: "written" })),
    ...left.map(({ path }) => ({ path, result: "changed here; kept" })),
  ];
}
