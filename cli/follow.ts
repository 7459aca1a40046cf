import { setTimeout as sleep } from "node:timers/promises";
import { BATCH_CODES } from "../core/model/batches/codes.ts";
import type { listRuns, showRun } from "../core/runs/operations/runs.ts";
import type { Client, ResultOf } from "./client.ts";
import { printable } from "./output.ts";

export type ShownRun = ResultOf<typeof showRun>;

const POLL_MS = 150;
/** A queued run that says why it waits is given this long to start after all. */
const PATIENCE_MS = 2000;

export const inBatch = ({ code }: Pick<ShownRun, "code">): boolean => BATCH_CODES.includes(code ?? "");

function describeStep({ kind, name, result, ms, inputTokens, outputTokens }: ShownRun["steps"][number]): string {
  const what = {
    brief: "found work, starting a sandbox",
    model: `${name}: ${inputTokens} tokens in, ${outputTokens} out, ${result}`,
    tool: `${name}: ${result}`,
    log: `${name}: ${result}`,
  };
  return `  ${kind.padEnd(5)}  ${what[kind]} (${ms} ms)`;
}

/** Prints a run's steps as they happen, until it has ended or has to wait. */
export async function followRun(client: Client, id: string): Promise<ShownRun> {
  let cursor = 0;
  let active = Date.now();
  console.error(`Run ${id}`);
  for (;;) {
    const run = await client.call<ShownRun>("run_show", { id, cursor });
    for (const step of run.steps) console.error(printable(describeStep(step)));
    cursor = run.steps.at(-1)?.seq ?? cursor;
    if (run.state === "running" || (run.state === "queued" && !run.code)) active = Date.now();
    const over = run.state === "queued" ? Date.now() - active > PATIENCE_MS : run.state !== "running";
    if (over && !run.next) {
      console.error(printable(`  ${run.state}${run.cost > 0 ? `, cost ${run.cost.toFixed(4)}` : ""}: ${run.summary}`));
      return run;
    }
    await sleep(POLL_MS);
  }
}

/**
 * Follows every run that is under way, and those that they set off, but none that is set for later or has long been in a batch.
 * Runs newer than `since` are shown even if they have ended.
 */
export async function followAll(client: Client, except: string[] = [], since?: string): Promise<ShownRun[]> {
  const seen = new Set(except);
  const followed: ShownRun[] = [];
  const began = Date.now() - PATIENCE_MS;
  for (;;) {
    const { items } = await client.call<ResultOf<typeof listRuns>>("run_list", { limit: 200 });
    const newer = items.findIndex(({ id }) => id === since);
    const matters = ({ state, at, code }: (typeof items)[number], n: number) =>
      (state === "queued" &&
        Date.parse(at) <= Date.now() + PATIENCE_MS &&
        !(inBatch({ code }) && Date.parse(at) < began)) ||
      state === "running" ||
      (n < newer && (state === "done" || state === "failed"));
    const next = items.findLast((run, n) => matters(run, n) && !seen.has(run.id));
    if (!next) return followed;
    seen.add(next.id);
    followed.push(await followRun(client, next.id));
  }
}
