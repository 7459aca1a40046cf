import type { BoxJob } from "../base/boxes.ts";

const GIB = 2 ** 30;
/** Node, the press and Pagefind, before they hold any page. */
const BASE_MEMORY = 0.5 * GIB;
/** The search index is made in memory. Measured on articles that are nothing but text, which take the most. */
const MEMORY_PER_BYTE = 90;

/** The smallest container that can build a snapshot of this size. One that runs out of memory is restarted. */
export function instanceFor(snapshotBytes: number): BoxJob["instance"] {
  const memory = BASE_MEMORY + snapshotBytes * MEMORY_PER_BYTE;
  if (memory <= 4 * GIB) return "standard-1";
  return memory <= 8 * GIB ? "standard-3" : "standard-4";
}
