type PlannedFault<Fault> = {
  fault: Fault;
  /** Strike only requests whose description holds this. It is `METHOD URL` unless the stand-in says otherwise. */
  on?: RegExp | string;
  /** How many requests to strike: 1 by default, `Infinity` until cleared. */
  times?: number;
};

/** The faults that a stand-in has been told to commit, taken in the order in which they were added. */
export class Faults<Fault extends string> {
  /** Every fault that has struck so far. */
  readonly struck: Fault[] = [];
  #planned: Required<PlannedFault<Fault>>[] = [];

  add({ fault, on = "", times = 1 }: PlannedFault<Fault>): void {
    this.#planned.push({ fault, on, times });
  }

  clear(): void {
    this.#planned = [];
  }

  /** Uses up the first fault that fits this request, out of those that are `possible` at this point. */
  take(request: Request | string, possible?: readonly Fault[]): Fault | undefined {
    const description = typeof request === "string" ? request : `${request.method} ${request.url}`;
    const plan = this.#planned.find(
      ({ fault, on, times }) => times > 0 && (possible?.includes(fault) ?? true) && holds(description, on),
    );
    if (!plan) return undefined;
    plan.times -= 1;
    this.struck.push(plan.fault);
    return plan.fault;
  }
}

function holds(description: string, wanted: RegExp | string): boolean {
  return typeof wanted === "string" ? description.includes(wanted) : description.search(wanted) >= 0;
}

/** What a caller sees when the line drops, whether or not the service had acted by then. */
export function connectionLost(): Error {
  return new Error("Network connection lost.");
}

/** Stays pending until the caller gives up, then rejects as `fetch` does. */
export function untilAborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}
