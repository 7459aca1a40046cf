import { open } from "node:fs/promises";
import type { SnapshotHead, SnapshotPage } from "../../core/publish/snapshot-format.ts";

export interface Snapshot {
  head: SnapshotHead;
  pages: SnapshotPage[];
}

/** Throws if the snapshot is damaged. */
export async function readSnapshot(file: string): Promise<Snapshot> {
  await using snapshot = await open(file);
  const lines = [];
  for await (const line of snapshot.readLines()) if (line !== "") lines.push(JSON.parse(line));
  const [head, ...pages] = lines;
  if (!head?.site) throw new Error(`${file} does not start with the release and the site's settings`);
  return { head, pages };
}
