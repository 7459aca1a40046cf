import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT, scratchFolder } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";

/** The Worker as Wrangler would deploy it, by Wrangler's own profile of its start. */
export async function measure(): Promise<Measurement[]> {
  await using folder = await scratchFolder();
  const args = ["check", "startup", "--args=--containers-rollout=none", "--outfile", join(folder.path, "profile")];
  const { stdout } = await promisify(execFile)("wrangler", args, { cwd: ROOT });
  const figure = (pattern: RegExp) => Number(pattern.exec(stdout)?.[1]);
  return [
    { what: "The Worker's start", ours: figure(/Active: ([\d.]+) ms/), unit: "ms", atMost: 1000 },
    { what: "Its bundle", ours: figure(/Bundle: ([\d.]+) KiB/) / 1024, unit: "MiB", atMost: 64 },
    { what: "Its bundle, compressed", ours: figure(/gzip: ([\d.]+) KiB/) / 1024, unit: "MiB", atMost: 10 },
  ];
}
