import type { Desk } from "../../desk/desk.ts";
import { dueAmong } from "../../desk/signs.ts";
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
export async function patrol(desk: Desk, more: Check[] = []): Promise<boolean> {
  const due = await dueAmong(desk, [...more, ...CHECKS]);
  if (due.length === 0) return false;
  const known = await knownFaults(desk);
  const results = await Promise.allSettled(due.map(async (check) => desk.commit(await check.look(desk, known))));
  const broken = results.find((result) => result.status === "rejected");
  if (broken) throw broken.reason;
  return true;
}
