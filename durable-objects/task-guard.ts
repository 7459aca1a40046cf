import { DurableObject } from "cloudflare:workers";
import { type Context, openContext } from "../core/base/context.ts";
import { logError } from "../core/base/log.ts";
import { partsOf } from "../core/base/parts.ts";
import type { Ports } from "../core/base/ports.ts";
import { executeRun, tendTask } from "../core/runs/supervise.ts";
import bundled from "../d1/migrations/migrations.js";
import type { Run } from "../d1/schema/runs.ts";
import { Scratch } from "../d1/scratch.ts";

/** While a run is running, its row is read this often. That is how a switch pulled by any means ends it within 2 s. */
const WATCH_MS = 1000;

export function guardName(owner: string, task: string): string {
  return `${owner}/${task}`;
}

/** One for each owner and task. It admits that task's runs one decision at a time, executes them and watches them. */
export abstract class TaskGuard<Env> extends DurableObject<Env> {
  abstract readonly ports: Ports;
  /** By lease. A running run that is not in here was started before an eviction, and is picked up again. */
  readonly #executing = new Map<string | null, AbortController>();
  readonly #scratch = new Scratch(this.ctx.storage.sql, Object.values(bundled.migrations));
  #last: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;

  /** Looks at the task's rows. Calls that arrive during a look share the next one. */
  look(): Promise<void> {
    const tend = () => {
      this.#next = undefined;
      return this.#tend();
    };
    this.#next ??= this.#last.then(tend, tend);
    this.#last = this.#next;
    return this.#next;
  }

  override alarm(): Promise<void> {
    return this.look();
  }

  async #tend(): Promise<void> {
    const [owner = "", task = ""] = this.ctx.id.name?.split("/") ?? [];
    const { watchMs = WATCH_MS } = partsOf(this.ports.areas, "tasks").find(({ name }) => name === task) ?? {};
    // Armed before the lease is granted, so that a crash in between leaves no run unwatched.
    await this.ctx.storage.setAlarm(Date.now() + watchMs);
    const ctx = await openContext({ ...this.ports, scratch: this.#scratch }, owner);
    const running = await tendTask(ctx, task);
    for (const [lease, execution] of this.#executing) {
      if (running.some((run) => run.lease === lease)) continue;
      execution.abort();
      this.#executing.delete(lease);
    }
    for (const run of running) if (!this.#executing.has(run.lease)) this.ctx.waitUntil(this.#execute(ctx, run));
    if (running.length === 0) await this.ctx.storage.deleteAlarm();
  }

  async #execute(ctx: Context, run: Run): Promise<void> {
    const execution = new AbortController();
    this.#executing.set(run.lease, execution);
    try {
      await executeRun(ctx, run, execution.signal);
      await this.look();
    } catch (error) {
      logError("guard", error, { owner: ctx.owner, task: run.task, run: run.id });
      this.#executing.delete(run.lease);
    }
  }
}
