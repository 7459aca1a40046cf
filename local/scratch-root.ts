import { existsSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";

const MEMORY = "/dev/shm";
const ENOUGH_BYTES = 2e9;

/** Where to put a stack's state that nobody keeps, unless `TMPDIR` says. On a disk, each write to a database waits for a sync. */
export function scratchRoot(): string {
  if (process.env.TMPDIR) return tmpdir();
  const { bavail = 0, bsize = 0 } = existsSync(MEMORY) ? statfsSync(MEMORY) : {};
  return bavail * bsize >= ENOUGH_BYTES ? MEMORY : tmpdir();
}
