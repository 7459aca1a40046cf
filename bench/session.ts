import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Measurement } from "./support/measurement.ts";

const run = promisify(execFile);

const PEERS = join(import.meta.dirname, ".peers");
const PACKAGES = [
  "@anthropic-ai/claude-agent-sdk@0.3.358",
  "@anthropic-ai/sdk@1.25.0",
  "@modelcontextprotocol/sdk@1.32.3",
  "zod@4.6.7",
];
const LOOPBACK_ONLY = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];

/** A session of 20 tool calls against the Claude Agent SDK and a bare loop, in a network that has nothing but loopback. */
export async function measure(): Promise<Measurement[]> {
  await run("npm", ["install", "--prefix", PEERS, "--save-exact", "--ignore-scripts", "--no-audit", ...PACKAGES]);
  const race = join(import.meta.dirname, "session/race.ts");
  const { stdout } = await run("bwrap", [...LOOPBACK_ONLY, process.execPath, race, PEERS]);
  return JSON.parse(stdout);
}
