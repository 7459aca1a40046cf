import { and, eq, inArray, isNull, not, type SQL } from "drizzle-orm";
import { type Batch, batches } from "../../../d1/schema/model.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { after, MINUTE } from "../../base/time.ts";
import { IS_OPEN } from "../meter.ts";
import { BATCH_CODES, IN_BATCH } from "./codes.ts";

/** The kind of a batch's outbox row, whose key is the batch's id. */
export const MESSAGE_BATCH = { kind: "message-batch" };

export const HURRIED =
  "It goes on at once, at the full price. What Anthropic has already answered of a cancelled batch is paid for as well.";

/** A hurried run waits no longer than this for a last look at its batch. */
const LAST_LOOK_MS = MINUTE;

export const customId = (batch: string, key: string): string => `${batch}-${key}`;

/** Makes those of these runs due that wait for a batch. */
export function dueIfInBatch(ctx: Context, where?: SQL): Unconditional {
  const due = { code: null, summary: null, notBefore: ctx.now(), dueAt: ctx.now() };
  return ctx.store.update(runs, due, and(where, eq(runs.state, "queued"), among(runs.code, BATCH_CODES)));
}

export function wakeRunOf(ctx: Context, { runId, task }: Pick<Batch, "runId" | "task">): Unconditional {
  return [dueIfInBatch(ctx, eq(runs.id, runId)), { to: "task", task }];
}

/** Has the next sweep look at these batches, such as after a switch has gone off. */
export function lookAtBatches(ctx: Context, where?: SQL): Unconditional {
  return ctx.store.update(batches, { dueAt: ctx.now(), looks: 0 }, where);
}

export function hasOpenBatch(ctx: Context): SQL {
  return ctx.store.exists(batches, and(eq(batches.runId, runs.id), IS_OPEN));
}

/**
 * From now on these runs ask directly, at the full price. Their batches are cancelled, and stay reserved until they have
 * ended. One look comes first, since a batch that has just ended need not be paid for twice.
 */
export function hurryRuns(ctx: Context, where: SQL | undefined): Unconditional {
  const { store } = ctx;
  const these = and(where, among(runs.state, ["queued", "running"]));
  const theirs = and(inArray(batches.runId, store.select(runs, runs.id, these)), IS_OPEN, isNull(batches.withdrawn));
  const soon = after(ctx.now(), LAST_LOOK_MS);
  const summary = "It is hurried, and goes on once its batch is called back.";
  return [
    store.update(runs, { hurried: true }, these),
    store.update(batches, { withdrawn: "hurried", dueAt: ctx.now(), looks: 0 }, theirs),
    dueIfInBatch(ctx, and(these, not(hasOpenBatch(ctx)))),
    store.update(runs, { notBefore: soon, dueAt: soon, summary }, and(these, eq(runs.code, IN_BATCH))),
    { to: "owner" },
  ];
}
