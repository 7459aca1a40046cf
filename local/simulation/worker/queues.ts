import type { Wake } from "../../../core/base/ports.ts";
import type { WakeMessage } from "../../../workers/env.ts";
import { strikes } from "./present.ts";

/** As on Cloudflare by default: a first delivery and three retries. */
const MAX_ATTEMPTS = 4;
const SHARES = { task: 0.004, outbox: 0.05, owner: 0.05 };

interface Waiting {
  body: WakeMessage;
  attempts: number;
}

/** Takes the place of Cloudflare's queues, so that it is known when they are empty, and so that they can misbehave. */
export class Queues {
  readonly #waiting: Waiting[] = [];
  readonly #late: Waiting[] = [];

  send(owner: string, wakes: Wake[]): void {
    for (const wake of wakes) {
      const message = { body: { ...wake, owner }, attempts: 1 };
      const befalls = (what: string) => strikes(`${what} message to ${wake.to}`, SHARES[wake.to]);
      if (befalls("dropped")) continue;
      if (befalls("doubled")) this.#waiting.push(message);
      (befalls("reordered") ? this.#late : this.#waiting).push(message);
    }
  }

  /** Lets the messages that were held back arrive, behind those that were sent after them. */
  catchUp(): void {
    this.#waiting.push(...this.#late.splice(0));
  }

  /** Empties the queues. What a consumer retries waits for the next call. */
  take(): MessageBatch<WakeMessage>[] {
    const queueOf = ({ attempts }: Waiting) => (attempts > MAX_ATTEMPTS ? "nightdesk-dead" : "nightdesk-work");
    return [...Map.groupBy(this.#waiting.splice(0), queueOf)].map(([queue, waiting]) => {
      const messages = waiting.map(({ body, attempts }) => ({
        body,
        attempts,
        retry: () => (attempts > MAX_ATTEMPTS ? this.#late : this.#waiting).push({ body, attempts: attempts + 1 }),
      }));
      return { queue, messages } as unknown as MessageBatch<WakeMessage>;
    });
  }
}
