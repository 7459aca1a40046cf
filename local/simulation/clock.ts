import { MINUTE, SECOND } from "../../core/base/time.ts";
import type { Handler } from "../runtime.ts";
import { type Aftermath, MOMENT_HOST, type Moment } from "./moment.ts";

type Deed = () => unknown;

/** The simulation's time. It stands still while anything happens, and then jumps to the next deadline, answer or deed. */
export class Clock {
  /** The seed by which faults strike in the Worker, if any do. */
  faults: number | undefined;
  /** The seed by which runs take time, if they do. */
  durations: number | undefined;
  /** The name of each fault that has struck. */
  readonly struck: string[] = [];
  readonly #agenda = new Map<number, Deed>();
  #now: number;
  #nextDue = 0;
  #nextAnswer = Number.POSITIVE_INFINITY;
  #worker: Handler = () => Promise.reject(new Error("the Worker has not started"));

  constructor(start: number) {
    this.#now = start;
  }

  get now(): number {
    return this.#now;
  }

  drive(worker: Handler): Promise<void> {
    this.#worker = worker;
    return this.#tell();
  }

  /**
   * Each deed gets a millisecond of its own, so that the ledger shows what came before it and what after.
   * Whole seconds are kept for ticks and answers.
   */
  plan(at: number, deed: Deed): void {
    if (at <= this.#now || at % SECOND === 0 || this.#agenda.has(at)) this.plan(Math.max(at, this.#now) + 1, deed);
    else this.#agenda.set(at, deed);
  }

  /** Lets the desk finish all that it can without time passing. */
  rest(): Promise<void> {
    return this.#tell("rest");
  }

  /** Lives through the next moment before `end`. False if there is none. */
  async step(end: number): Promise<boolean> {
    const tickAt = Math.ceil(Math.max(this.#nextDue, this.#now + 1) / MINUTE) * MINUTE;
    const at = Math.min(tickAt, Math.max(this.#nextAnswer, this.#now), ...this.#agenda.keys());
    if (at >= end) return false;
    this.#now = at;
    const deed = this.#agenda.get(at);
    this.#agenda.delete(at);
    if (deed) await this.#tell().then(deed);
    await this.#tell(at === tickAt ? "tick" : "rest");
    return true;
  }

  async #tell(work?: Moment["work"]): Promise<void> {
    const { now, faults, durations } = this;
    const body = JSON.stringify({ now, faults, durations, work } satisfies Moment);
    const response = await this.#worker(new Request(`http://${MOMENT_HOST}/`, { method: "POST", body }));
    if (!response.ok) throw new Error(`At ${new Date(now).toISOString()}: ${await response.text()}`);
    const { nextDue, nextAnswer, struck } = await response.json<Aftermath>();
    this.#nextDue = nextDue ?? Number.POSITIVE_INFINITY;
    this.#nextAnswer = nextAnswer ?? Number.POSITIVE_INFINITY;
    this.struck.push(...struck);
  }
}
