import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type BenchDesk, openBenchDesk, ROOT } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { timed, until } from "./support/timing.ts";

const ROUNDS = 10;
/** A running run is looked at once a second. The pulls are spread over that second, so the worst moment is among them. */
const SPREAD_MS = 1000;

const WAITER = `---
summary: Waits for a model that never answers.
work: always
model: claude-sonnet-5-6
limits: { runsPerHour: 100 }
---
Wait.
`;

async function manualsStatement(): Promise<string> {
  const [, statement] =
    /--command "(UPDATE switches.*)"/.exec(await readFile(join(ROOT, "docs/operations.md"), "utf8")) ?? [];
  if (!statement) throw new Error("docs/operations.md no longer has the statement that pulls the switch");
  return statement;
}

async function timeToGone(
  { dir, stack, token }: BenchDesk,
  pull: () => Promise<unknown>,
  delayMs: number,
): Promise<number> {
  const asked = stack.outside.model.calls.length;
  await token.call("task_run", { task: "waiter" });
  await until(() => stack.outside.model.calls.length > asked && stack.boxes.running().length === 1, 2);
  await sleep(delayMs);
  // A box's folder is removed once its processes have exited.
  const folder = join(dir, "boxes/live", `${stack.boxes.started()}`);
  if (!existsSync(folder)) throw new Error(`the running sandbox is not at ${folder}`);
  const ms = await timed(() => Promise.all([pull(), until(() => !existsSync(folder), 2)]));
  await token.call("switch_on");
  return ms;
}

/** From pulling the kill switch until a session's sandbox is gone. */
export async function measure(): Promise<Measurement[]> {
  const documents = [{ path: "playbooks/waiter.md", body: WAITER }];
  await using desk = await openBenchDesk({ documents, answer: () => new Promise(() => {}) });
  const statement = await manualsStatement();
  const ways = { "the API": () => desk.token.call("switch_off"), "SQL alone": () => desk.sql(statement) };
  const measurements: Measurement[] = [];
  for (const [way, pull] of Object.entries(ways)) {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timeToGone(desk, pull, (round * SPREAD_MS) / ROUNDS));
    const what = `Kill switch by ${way}, until the sandbox is gone, slowest of ${ROUNDS}`;
    measurements.push({ what, ours: Math.max(...times), unit: "ms", atMost: 2000 });
  }
  return measurements;
}
