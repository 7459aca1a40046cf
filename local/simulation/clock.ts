import { MINUTE } from "../../core/base/time.ts";
import type { Handler } from "../runtime.ts";
import { type Aftermath, MOMENT_HOST, type Moment } from "./moment.ts";

type Deed = () => unknown;

/** The simulation's time. It stands still while anything happens, and then jumps to the next deadline or deed. */
export class Clock {
  /** The seed by which faults strike in the Worker, if any do. */
  faults: number | undefined;
  /** The name of each fault that has struck. */
  readonly struck: string[] = [];
  readonly #agenda = new Map<number, Deed>();
  #now: number;
  #nextDue = 0;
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

  /** Each deed gets a millisecond of its own, between two ticks, so that the ledger shows what came before it and what after. */
  plan(at: number, deed: Deed): void {
    if (at <= this.#now || at % MINUTE === 0 || this.#agenda.has(at)) this.plan(Math.max(at, this.#now) + 1, deed);
    else this.#agenda.set(at, deed);
  }

  /** Lets the desk finish all that it can without time passing. */
  rest(): Promise<void> {
    return this.#tell("rest");
  }

  /** Lives through the next moment before `end`. False if there is none. */
  async step(end: number): Promise<boolean> {
    const tickAt = Math.ceil(Math.max(this.#nextDue, this.#now + 1) / MINUTE) * MINUTE;
    const at = Math.min(tickAt, ...this.#agenda.keys());
    if (at >= end) return false;
    this.#now = at;
    const deed = this.#agenda.get(at);
    this.#agenda.delete(at);
    if (deed) await this.#tell().then(deed);
    await this.#tell(deed ? "rest" : "tick");
    return true;
  }

  async #tell(work?: Moment["work"]): Promise<void> {
    const body = JSON.stringify({ now: this.#now, faults: this.faults, work } satisfies Moment);
    const response = await this.#worker(new Request(`http://${MOMENT_HOST}/`, { method: "POST", body }));
    if (!response.ok) throw new Error(`At ${new Date(this.#now).toISOString()}: ${await response.text()}`);
    const { nextDue, struck } = await response.json<Aftermath>();
    this.#nextDue = nextDue ?? Number.POSITIVE_INFINITY;
    this.struck.push(...struck);
  }
}
