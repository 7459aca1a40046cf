import { DurableObject } from "cloudflare:workers";
import type { Ports } from "../core/base/ports.ts";
import { RING_MS, ring, ringFor } from "../core/watch/monitor/watchdog.ts";

/** The name of the object that has the alarm. Each owner has another, which does that owner's share of a ring. */
export const WATCHDOG = "watchdog";

/** The deployment's second clock. Its alarm needs neither the cron nor a queue, so it can tell when those have died. */
export abstract class Watchdog<Env> extends DurableObject<Env> {
  abstract readonly ports: Ports;
  abstract readonly peers: { getByName(name: string): { ringFor(owner: string): Promise<void> } };

  /** Called after each tick. Sets the alarm if it is lost or long overdue. */
  async arm(): Promise<void> {
    const at = await this.ctx.storage.getAlarm();
    if (at === null || at < Date.now() - RING_MS) await this.ctx.storage.setAlarm(Date.now() + RING_MS / 5);
  }

  override async alarm(): Promise<void> {
    // Set first, so that no fault below can end the chain.
    await this.ctx.storage.setAlarm(Date.now() + RING_MS);
    await ring(this.ports, (owner) => this.peers.getByName(`${WATCHDOG}/${owner}`).ringFor(owner));
  }

  ringFor(owner: string): Promise<void> {
    return ringFor(this.ports, owner);
  }
}
