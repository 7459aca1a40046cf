import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

/** A folder for what outlives a test file, and is deleted after the run. */
export default async function provideRunDir(project: TestProject) {
  const dir = await mkdtemp(join(tmpdir(), "nightdesk-run-"));
  project.provide("runDir", dir);
  return () => rm(dir, { recursive: true, force: true, maxRetries: 5 });
}
