import { ownersDue, recordTick } from "../../d1/deployment.ts";
import { openContext } from "./context.ts";
import { logError } from "./log.ts";
import { partsOf } from "./parts.ts";
import type { Ports } from "./ports.ts";
import { after, MINUTE } from "./time.ts";

// One sweep's result is often due for the next: a failed effect becomes an incident, and that an alert.
const ROUNDS = 4;
/** An owner takes about 5 of an invocation's 1,000 queries. Those past this many are still due at the next tick. */
const OWNERS_AT_ONCE = 120;

export const TICK_OVERDUE_MS = 5 * MINUTE;

export function ticksHaveStopped(owner: { lastTickAt: Date | null; createdAt: Date }, now: Date): boolean {
  return after(owner.lastTickAt ?? owner.createdAt, TICK_OVERDUE_MS) < now;
}

/** What the Cron Trigger does each minute. */
export async function tick(ports: Ports): Promise<void> {
  await recordTick(ports.db, ports.now());
  await advanceDue(ports);
}

/** Advances whatever is due, for every owner or for `only` one. One owner's fault holds up no other. */
export async function advanceDue(ports: Ports, only?: string): Promise<void> {
  const sweeps = partsOf(ports.areas, "sweeps");
  const served = new Set<string>();
  for (let round = 0; round < ROUNDS; round++) {
    const due = await ownersDue(
      ports.db,
      sweeps.map((sweep) => sweep.due),
      ports.now(),
      only,
    );
    for (const owner of due.flat()) if (served.size < OWNERS_AT_ONCE) served.add(owner);
    const owners = served.intersection(new Set(due.flat()));
    if (owners.size === 0) return;
    const advance = async (owner: string) => {
      const report = (error: unknown) => logError("tick", error, { owner });
      const ctx = await openContext(ports, owner).catch(report);
      for (const [n, sweep] of sweeps.entries())
        if (ctx && due[n]?.includes(owner)) await sweep.advance(ctx).catch(report);
    };
    await Promise.all([...owners].map(advance));
  }
}
