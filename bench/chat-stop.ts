import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type BenchDesk, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { timed, until } from "./support/timing.ts";

const ROUNDS = 5;
/** The stops are spread over the second between two looks at a running run. */
const SPREAD_MS = 1000;

/** Starts a turn that would not end by itself, and gives the test of whether it has ended. */
type Turn = (desk: BenchDesk, say: (text: string) => Promise<unknown>) => Promise<() => boolean | Promise<boolean>>;

const stalledAnswer: Turn = async ({ stack, sql }, say) => {
  const lost = async () => (await sql("select 1 from steps where result = 'REPLY_LOST'")).length;
  const [before, asked] = [await lost(), stack.outside.model.calls.length];
  stack.outside.model.faults.add({ fault: "stall-stream" });
  await say("What ran today?");
  await until(() => stack.outside.model.calls.length > asked);
  return async () => (await lost()) > before;
};

const longCommand: Turn = async ({ dir, stack }, say) => {
  await say("$ sleep 100");
  await until(() => stack.boxes.running().length === 1);
  // A box's folder is removed once its processes have exited.
  const folder = join(dir, "boxes/live", `${stack.boxes.started()}`);
  await until(() => existsSync(folder));
  return () => !existsSync(folder);
};

const TURNS = [
  { kind: "desk", start: stalledAnswer, ends: "the model call is cut off" },
  { kind: "work", start: longCommand, ends: "the sandbox's processes are gone" },
];

export async function measure(): Promise<Measurement[]> {
  await using desk = await openBenchDesk();
  const measurements: Measurement[] = [];
  for (const { kind, start, ends } of TURNS) {
    const { id } = await desk.person.call<{ id: string }>("chat_open", { kind });
    const say = (text: string) => desk.person.call("chat_send", { id, text });
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const hasEnded = await start(desk, say);
      await sleep(SPREAD_MS + (round * SPREAD_MS) / ROUNDS);
      times.push(await timed(() => Promise.all([say("!stop"), until(hasEnded, 10)])));
    }
    const what = `\`!stop\` until ${ends}, slowest of ${ROUNDS}`;
    measurements.push({ what, ours: Math.max(...times), unit: "ms", atMost: 2000 });
  }
  return measurements;
}
