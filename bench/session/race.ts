import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { listen } from "../../local/edge.ts";
import { FIRST_OWNER } from "../../local/stack.ts";
import { openBenchDesk, scratchFolder } from "../support/desk.ts";
import type { Measurement } from "../support/measurement.ts";
import { peakMemory } from "../support/memory.ts";
import { inTurns, timed, until } from "../support/timing.ts";
import { LESSON, scriptedModel, TOOL } from "./scripted-model.ts";

const ROUNDS = 9;
const MODEL = "claude-sonnet-5-6";
const KEY = "not-a-key";
const PLAYBOOK = `---
summary: Looks up a lesson 20 times.
work: always
model: ${MODEL}
tools: [${TOOL}]
limits: { turns: 30, runsPerHour: 100 }
---
Do as you are told.
`;
const QUIET = [
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
  "DISABLE_TELEMETRY",
  "DISABLE_ERROR_REPORTING",
  "DISABLE_AUTOUPDATER",
];

const [peers = ""] = process.argv.slice(2);
let ended = false;
const model = scriptedModel(() => (ended = true));
const server = await listen(0, model);
await using home = await scratchFolder();
await using desk = await openBenchDesk({
  anthropicKey: KEY,
  internet: model,
  documents: [{ path: "playbooks/reader.md", body: PLAYBOOK }],
});
await desk.token.call("switch_off", { name: "publisher" });
await desk.sql(
  "insert into lessons (owner_id, id, task, run_id, text, state, created_at) values (?, 'sample', 'sample', 'sample', ?, 'accepted', 0)",
  FIRST_OWNER,
  LESSON,
);

/** From the request for a run until its outcome is on record. */
async function nightdesk(): Promise<void> {
  ended = false;
  const { run } = await desk.token.call<{ run: string }>("task_run", { task: "reader" });
  await until(() => ended, 5);
  await until(
    async () =>
      (await desk.sql("select 1 from runs where owner_id = ? and id = ? and state = 'done'", FIRST_OWNER, run)).length >
      0,
    5,
  );
}

/** From the start of its process until its exit. */
async function peer(script: string): Promise<void> {
  ended = false;
  const answer = JSON.stringify({ items: [{ task: "sample", text: LESSON }] });
  const env = {
    PATH: process.env.PATH,
    HOME: home.path,
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_API_KEY: KEY,
    ...Object.fromEntries(QUIET.map((name) => [name, "1"])),
  };
  const args = [join(import.meta.dirname, script), peers, MODEL, TOOL, answer];
  await promisify(execFile)(process.execPath, args, { env, cwd: home.path });
  if (!ended) throw new Error(`${script} did not make its tool calls`);
}

// These rounds also warm both sides up. Of the Agent SDK's two processes only the larger counts.
const memory = await inTurns(3, {
  ours: () => peakMemory(/^node \S+session\.mjs/, nightdesk),
  sdk: () => peakMemory(/claude-agent-sdk|agent-sdk\.mjs/, () => peer("agent-sdk.mjs")),
});
const time = await inTurns(ROUNDS, {
  ours: () => timed(nightdesk),
  sdk: () => timed(() => peer("agent-sdk.mjs")),
  bare: () => timed(() => peer("bare-loop.mjs")),
});
server.close();

const what = "A session of 20 tool calls";
const sdk = "Claude Agent SDK";
const measurements: Measurement[] = [
  { what, ours: time.ours, unit: "ms", baseline: { what: sdk, value: time.sdk }, atMost: 1 },
  { what, ours: time.ours, unit: "ms", baseline: { what: "a bare loop", value: time.bare } },
  {
    what: "That session's process",
    ours: memory.ours,
    unit: "MB",
    baseline: { what: sdk, value: memory.sdk },
    atMost: 0.5,
  },
];
console.log(JSON.stringify(measurements));
