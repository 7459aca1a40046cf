import { NotFoundError } from "@anthropic-ai/sdk";
import { and, eq, isNull, sql } from "drizzle-orm";
import { type Batch, batches } from "../../../d1/schema/model.ts";
import { runs } from "../../../d1/schema/runs.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { rowSweep } from "../../base/parts.ts";
import { messageOf } from "../../base/refusal.ts";
import { PATIENCE, retryDelay } from "../../base/retry.ts";
import { switchRefusal } from "../../base/switches.ts";
import { after, DAY, HOUR, SECOND } from "../../base/time.ts";
import { endItems, reportTrouble } from "../../governance/troubles/troubles.ts";
import { anthropicOf } from "../client.ts";
import { filesOf } from "./files.ts";
import { wakeRunOf } from "./rows.ts";
import { fetchReplies, LOST, settleBatch } from "./settle.ts";
import { whereaboutsOf } from "./unconfirmed.ts";

/** How long Anthropic keeps the results. */
const KEPT_MS = 29 * DAY;
const QUICKLY = { timeout: 20 * SECOND };
const UNREACHABLE = { kind: "batches" };

const set = (ctx: Context, { id }: Batch, changes: Partial<Batch>) =>
  ctx.store.update(batches, changes, eq(batches.id, id));

function unlessGone(error: unknown): undefined {
  if (!(error instanceof NotFoundError)) throw error;
}

/** Takes an open batch as far as it can go now. Gives it back if it has been settled. */
async function follow(ctx: Context, given: Batch): Promise<Batch | undefined> {
  const settled = async (batch: Batch, replies: Parameters<typeof settleBatch>[2]) =>
    (await settleBatch(ctx, batch, replies)) ? undefined : batch;
  if (ctx.now() > after(given.createdAt, KEPT_MS)) return settled({ ...given, remoteId: null }, LOST);
  const where = given.remoteId ? { remoteId: given.remoteId } : await whereaboutsOf(ctx, given);
  if (where === "unknown") return undefined;
  if (where === "nowhere") return settled(given, {});

  const batch = { ...given, ...where };
  const api = anthropicOf(ctx.ports).messages.batches;
  const remote = await api.retrieve(batch.remoteId, {}, QUICKLY).catch(unlessGone);
  if (!remote) return settled(batch, LOST);
  if (remote.processing_status === "ended") return settled(batch, await fetchReplies(ctx, batch, batch.remoteId));
  if (remote.processing_status === "in_progress" && batch.withdrawn) await api.cancel(batch.remoteId, {}, QUICKLY);
}

async function close(ctx: Context, batch: Batch): Promise<void> {
  if (batch.remoteId)
    await anthropicOf(ctx.ports).messages.batches.delete(batch.remoteId, {}, QUICKLY).catch(unlessGone);
  await ctx.commit(set(ctx, batch, { state: "closed" }));
}

async function withReason(ctx: Context, batch: Batch, isRunOver: boolean): Promise<Batch> {
  if (batch.withdrawn || batch.state !== "open") return batch;
  const withdrawn = isRunOver ? "run-ended" : (await switchRefusal(ctx, batch.switches)) && "switch";
  if (!withdrawn) return batch;
  await ctx.commit(ctx.store.update(batches, { withdrawn }, and(eq(batches.id, batch.id), isNull(batches.withdrawn))));
  return { ...batch, withdrawn, looks: 0 };
}

/** Sets the next look, unless the batch was withdrawn or its run has ended since it was read. */
function putOff(ctx: Context, { id, state, looks, withdrawn, dueAt: was }: Batch): Unconditional {
  const delay = state === "closed" ? DAY : retryDelay(PATIENCE.batch, { failures: looks + 1, key: id });
  const asRead = and(eq(batches.id, id), eq(batches.dueAt, was), sql`${batches.withdrawn} is ${withdrawn}`);
  return ctx.store.update(batches, { looks: looks + 1, dueAt: after(ctx.now(), delay ?? DAY) }, asRead);
}

function unreachable(ctx: Context, { id }: Batch, error: unknown): Unconditional {
  return reportTrouble(ctx, {
    ...UNREACHABLE,
    items: [id],
    lasting: true,
    patienceMs: HOUR,
    title: "Batches cannot be followed at Anthropic",
    detail: messageOf(error),
    cure: "Look at Anthropic's status page, and check the key. It is tried again by itself, and what waits can be hurried.",
  });
}

/** One look at a batch: cancels it if nobody waits for it, and once it has ended fetches, pays for and deletes it. */
export async function lookAt(ctx: Context, read: Batch): Promise<void> {
  const run = await ctx.store.one(runs, eq(runs.id, read.runId));
  const isRunOver = run?.endedAt !== null;
  const batch = await withReason(ctx, read, isRunOver);
  if (batch.state === "closed" && (isRunOver || batch.withdrawn === "erasure")) {
    await ctx.files.delete(filesOf(batch.id));
    await ctx.commit(ctx.store.delete(batches, eq(batches.id, batch.id)));
    return;
  }
  await ctx.commit(putOff(ctx, batch));
  if (batch.state === "closed") return;
  const wake = run?.hurried && wakeRunOf(ctx, batch);
  try {
    const fetched = batch.state === "open" ? await follow(ctx, batch) : batch;
    if (fetched) await close(ctx, fetched);
    await ctx.commit(wake, endItems(ctx, UNREACHABLE, [batch.id]));
  } catch (error) {
    await ctx.commit(wake, unreachable(ctx, batch, error));
  }
}

export const batchSweep = rowSweep(batches, batches.dueAt, lookAt);
