import { and, eq, not, or } from "drizzle-orm";
import { batches } from "../../../d1/schema/model.ts";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import type { BatchedAsks } from "../../model/batches/batched-asks.ts";
import { IN_BATCH } from "../../model/batches/codes.ts";
import { dueIfInBatch, hasOpenBatch, lookAtBatches } from "../../model/batches/rows.ts";
import { type Outcome, refusedOutcome } from "../task.ts";

/** Sends the batch of a routine that has ended with `IN_BATCH`. After any other ending, what is left of its batches can go. */
export async function withBatch(ctx: Context, run: Run, asks: BatchedAsks, outcome: Outcome): Promise<Outcome> {
  if (outcome.code !== IN_BATCH) {
    const tidy = asks.hasBatches && lookAtBatches(ctx, eq(batches.runId, run.id));
    return { ...outcome, writes: [outcome.writes, tidy] };
  }
  const no = await asks.send();
  if (no && no.code !== IN_BATCH) return refusedOutcome(ctx, no);
  // The batch may have ended, or the run have been hurried, before the run is on record as waiting.
  const isFree = or(eq(runs.hurried, true), not(hasOpenBatch(ctx)));
  return { ...outcome, writes: [outcome.writes, dueIfInBatch(ctx, and(eq(runs.id, run.id), isFree))] };
}
