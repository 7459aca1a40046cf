import type { Context } from "../../base/context.ts";
import { thoseWithWork } from "../../base/has-work.ts";
import { checkCommitments, recordPromises } from "../commitments/commitments.ts";
import { type Check, knownFaults } from "../faults.ts";
import { checkHung, checkServed } from "./canary.ts";
import { checkEffects } from "./effects.ts";
import { checkFailingRuns } from "./failing-runs.ts";
import { checkFormerIncidents } from "./former-incidents.ts";
import { checkModelKey } from "./model-key.ts";
import { checkPublishing } from "./publishing.ts";
import { checkDeadLetters, checkQueues } from "./queues.ts";

const CHECKS: Check[] = [
  checkQueues,
  checkDeadLetters,
  checkFailingRuns,
  checkFormerIncidents,
  checkModelKey,
  checkEffects,
  checkPublishing,
  recordPromises,
  checkCommitments,
  checkServed,
  checkHung,
];

/** Runs every check that shows a sign, and says whether one did. One that throws does not keep the others from their alerts. */
export async function patrol(ctx: Context, more: Check[] = []): Promise<boolean> {
  const due = await thoseWithWork(ctx, [...more, ...CHECKS]);
  if (due.length === 0) return false;
  const known = await knownFaults(ctx);
  const results = await Promise.allSettled(due.map(async (check) => ctx.commit(await check.look(ctx, known))));
  const broken = results.find((result) => result.status === "rejected");
  if (broken) throw broken.reason;
  return true;
}
