import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { scratchRoot } from "../../local/scratch-root.ts";

/** A folder for what outlives a test file, and is deleted after the run. */
export default async function provideRunDir(project: TestProject) {
  const dir = await mkdtemp(join(scratchRoot(), "nightdesk-run-"));
  project.provide("runDir", dir);
  return () => rm(dir, { recursive: true, force: true, maxRetries: 5 });
}
