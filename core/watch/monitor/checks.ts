import type { Context } from "../../base/context.ts";
import { thoseWithWork } from "../../base/has-work.ts";
import { checkCommitments, recordPromises } from "../commitments/commitments.ts";
import type { Check } from "../watcher.ts";
import { checkHung, checkServed } from "./canary.ts";
import { checkEffects } from "./effects.ts";
import { checkModelKey } from "./model-key.ts";
import { checkPublishing } from "./publishing.ts";
import { checkDeadLetters, checkQueues } from "./queues.ts";

const CHECKS: Check[] = [
  checkQueues,
  checkDeadLetters,
  checkModelKey,
  checkEffects,
  checkPublishing,
  recordPromises,
  checkCommitments,
  checkServed,
  checkHung,
];

/** Runs every check that may have work, and says whether there was one. One that throws does not keep the others from their alerts. */
export async function runChecks(ctx: Context, more: Check[] = []): Promise<boolean> {
  const due = await thoseWithWork(ctx, [...more, ...CHECKS]);
  const results = await Promise.allSettled(due.map(async (check) => ctx.commit(await check.look(ctx))));
  const broken = results.find((result) => result.status === "rejected");
  if (broken) throw broken.reason;
  return due.length > 0;
}
