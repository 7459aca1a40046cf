import { ownersDue, recordTick } from "../../d1/deployment.ts";
import { logError } from "../base/log.ts";
import { partsOf } from "../base/parts.ts";
import type { Ports } from "../base/ports.ts";
import { reportFailedHandOver } from "./tick-trouble.ts";

/** Does one owner's work in an invocation of its own, and says whether that ran out of queries. */
export type HandOver = (owner: string) => Promise<boolean>;

/** What is left after so many invocations is still due at the next tick. */
const INVOCATIONS_PER_OWNER = 8;
/** Each report takes some 20 of the tick's own queries. */
const REPORTED_AT_ONCE = 10;

export async function serve(owner: string, handOver: HandOver): Promise<void> {
  for (let left = INVOCATIONS_PER_OWNER; left > 0 && (await handOver(owner)); ) left--;
}

/** Serves these owners side by side, and says whether all were served. One owner's fault holds up no other. */
export async function serveAll(ports: Ports, owners: string[], handOver: HandOver): Promise<boolean> {
  const results = await Promise.allSettled(owners.map((owner) => serve(owner, handOver)));
  const failed = results.flatMap((result, n) =>
    result.status === "rejected" ? { owner: owners[n] ?? "", error: result.reason as unknown } : [],
  );
  for (const { owner, error } of failed) logError("tick", error, { owner });
  for (const { owner, error } of failed.slice(0, REPORTED_AT_ONCE)) await reportFailedHandOver(ports, owner, error);
  return failed.length === 0;
}

/** What the Cron Trigger does each minute. It only finds the owners that have something due. */
export async function tick(ports: Ports, handOver: HandOver): Promise<void> {
  await recordTick(ports.db, ports.now());
  const deadlines = partsOf(ports.areas, "sweeps").map(({ due }) => due);
  await serveAll(ports, await ownersDue(ports.db, deadlines, ports.now()), handOver);
}
