import { NotFoundError } from "@anthropic-ai/sdk";
import type { MessageBatch } from "@anthropic-ai/sdk/resources/messages/batches";
import { and, eq, isNotNull } from "drizzle-orm";
import { type Batch, batches } from "../../../d1/schema/model.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { after, MINUTE } from "../../base/time.ts";
import { outboxId } from "../../outbox/effect.ts";
import { anthropicOf } from "../client.ts";
import { customId, MESSAGE_BATCH } from "./rows.ts";

// A batch has no label at Anthropic, and its requests show only in its results. So one whose creation was not confirmed is
// known by time and size, and then for certain by its results. Until then it may be a stranger's, and is left alone.

/** How far from our attempt its time can lie, by clocks that differ and a request that is slow. */
const MARGIN_MS = 10 * MINUTE;

/** Where a batch without an id is: found under one, certainly not at Anthropic, or not known yet. */
export type Whereabouts = { remoteId: string } | "nowhere" | "unknown";

const sizeOf = ({ request_counts: counts }: MessageBatch) =>
  counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired;

async function isOurs(ctx: Context, batch: Batch, { id }: MessageBatch): Promise<boolean> {
  try {
    for await (const { custom_id } of await anthropicOf(ctx.ports).messages.batches.results(id))
      return custom_id.startsWith(customId(batch.id, ""));
  } catch (error) {
    if (!(error instanceof NotFoundError)) throw error;
  }
  return false;
}

async function search(ctx: Context, batch: Batch, attemptedAt: Date): Promise<Whereabouts> {
  const [from, to] = [after(attemptedAt, -MARGIN_MS), after(attemptedAt, MARGIN_MS)];
  const known = await ctx.store.pick(batches, { id: batches.remoteId }, { where: isNotNull(batches.remoteId) });
  let mayYetShow = ctx.now() < to;
  for await (const one of anthropicOf(ctx.ports).messages.batches.list({ limit: 100 })) {
    const createdAt = new Date(one.created_at);
    if (createdAt < from) break;
    if (createdAt > to || sizeOf(one) !== batch.asks.length || known.some(({ id }) => id === one.id)) continue;
    if (one.processing_status !== "ended") mayYetShow = true;
    else if (await isOurs(ctx, batch, one)) return { remoteId: one.id };
  }
  return mayYetShow ? "unknown" : "nowhere";
}

/** Finds out from its outbox row, or else from Anthropic, and has that row say so too. */
export async function whereaboutsOf(ctx: Context, batch: Batch): Promise<Whereabouts> {
  const { store } = ctx;
  const isIts = eq(outbox.id, outboxId(MESSAGE_BATCH, batch.id));
  const row = await store.one(outbox, isIts);
  // Once it is done, the batch has had its id since it was read.
  if (row?.state === "attempting" || row?.state === "done" || (row?.state === "pending" && !batch.withdrawn))
    return "unknown";
  if (row?.state === "pending") {
    const unsent = and(isIts, eq(outbox.state, "pending"));
    const no = await ctx.commit(
      onlyIf(store.exists(outbox, unsent), "TAKEN", "It is on its way."),
      store.update(outbox, { state: "expired", dueAt: null, reason: "It was withdrawn before it was sent." }, unsent),
    );
    return no ? "unknown" : "nowhere";
  }
  if (!row?.attemptedAt || row.state === "failed") return "nowhere";

  const found = await search(ctx, batch, row.attemptedAt);
  if (found === "nowhere")
    await ctx.commit(store.update(outbox, { state: "failed", reason: "It did not reach Anthropic." }, isIts));
  else if (found !== "unknown")
    await ctx.commit(
      store.update(outbox, { state: "done", reason: null, result: { id: found.remoteId } }, isIts),
      store.update(batches, found, eq(batches.id, batch.id)),
    );
  return found;
}
