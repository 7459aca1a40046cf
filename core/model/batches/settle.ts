import type { MessageBatchResult } from "@anthropic-ai/sdk/resources/messages/batches";
import { and, eq, sql } from "drizzle-orm";
import { type Batch, type BatchedAsk, batches } from "../../../d1/schema/model.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import { keys } from "../../../r2-assets/keys.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import type { Refusal } from "../../base/refusal.ts";
import { after, HOUR } from "../../base/time.ts";
import { NO_MODEL, wakeWaiting } from "../../base/waiting.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { type Called, recordReply } from "../call.ts";
import { anthropicOf } from "../client.ts";
import { failureIn, modelRefused, pauseModel, reportRefusedModel } from "../failures.ts";
import { BUDGET_CODES, IS_OPEN, payForBatch } from "../meter.ts";
import { costOf, priceOf } from "../prices.ts";
import { askedBy, storeStep } from "../transcript.ts";
import { BATCH_ROOM } from "./codes.ts";
import { type Replies, repliesKey, requestsOf } from "./files.ts";
import { customId, wakeRunOf } from "./rows.ts";

/** What a batch whose results cannot be had is settled with. Each of its asks counts as spent. */
export const LOST = "lost";

function calledOf(result: MessageBatchResult, model: string): Called | undefined {
  if (result.type === "succeeded") return { message: result.message };
  return result.type === "errored" ? { failure: failureIn(result.error, model) } : undefined;
}

export async function fetchReplies(ctx: Context, { id, asks }: Batch, remoteId: string): Promise<Replies> {
  const replies: Replies = {};
  const byId = new Map(asks.map((ask) => [customId(id, ask.key), ask]));
  for await (const { custom_id, result } of await anthropicOf(ctx.ports).messages.batches.results(remoteId)) {
    const ask = byId.get(custom_id);
    const called = ask && calledOf(result, ask.model);
    if (ask && called) replies[ask.key] = called;
    byId.delete(custom_id);
  }
  if (byId.size > 0) throw new Error(`The results of ${remoteId} lack ${byId.size} of ${asks.length} requests.`);
  return replies;
}

/** Only an answer is billed. */
function costOfReply({ settings }: Context, { model, reserved }: BatchedAsk, called: Called | undefined): number {
  if (!called || "failure" in called) return 0;
  const price = priceOf(settings, model);
  return price ? costOf(settings, price, { ...called.message.usage, service_tier: "batch" }) : reserved;
}

type Paid = BatchedAsk & { cost: number; called?: Called };

async function record(ctx: Context, batch: Batch, paid: Paid[]): Promise<Write> {
  const { id, runId, createdAt: at } = batch;
  const requests = await requestsOf(ctx, id);
  const stepOf = ({ key, model, cost, called }: Paid): Promise<Write> => {
    const request = requests?.find(({ custom_id }) => custom_id === customId(id, key));
    const asked = request ? askedBy(request.params) : {};
    const step = { kind: "model", name: model, key: keys.step(runId, customId(id, key)), runId, at, cost } as const;
    if (called && "message" in called) return recordReply(ctx, step, asked, called.message);
    const result = called ? `HTTP_${called.failure.status}` : cost > 0 ? "REPLY_LOST" : "NOT_ANSWERED";
    return storeStep(ctx, { ...step, result }, { ...asked, error: called?.failure.message });
  };
  return Promise.all(paid.map(stepOf));
}

/** Work that a cap holds back may fit, now that the reservation is gone. */
async function wakeForRoom(ctx: Context): Promise<Write> {
  const codes = [BATCH_ROOM, ...BUDGET_CODES];
  const waits = await ctx.store.one(runs, and(eq(runs.state, "queued"), among(runs.code, codes)));
  return waits && wakeWaiting(ctx, { codes });
}

/** If the account cannot use the ask's model, says so and has the run ask again in an hour. */
function holdFor(ctx: Context, { runId, task }: Batch, { model, called }: Paid): Write {
  if (!called || !("failure" in called) || !called.failure.modelCure) return undefined;
  const at = after(ctx.now(), HOUR);
  const held = { code: NO_MODEL, summary: called.failure.modelCure, notBefore: at, dueAt: at };
  return [
    ctx.store.update(runs, held, and(eq(runs.id, runId), eq(runs.state, "queued"))),
    reportRefusedModel(ctx, { model, task, runId }, called.failure),
  ];
}

/** Keeps the replies for the run, pays for them, ends the reservation and wakes the run, which asks again what has none. */
export async function settleBatch(
  ctx: Context,
  batch: Batch,
  replies: Replies | typeof LOST,
): Promise<Refusal | undefined> {
  const { id, withdrawn } = batch;
  const paid = batch.asks.map((ask): Paid => {
    if (replies === LOST) return { ...ask, cost: ask.reserved };
    return { ...ask, called: replies[ask.key], cost: costOfReply(ctx, ask, replies[ask.key]) };
  });
  // A fault of the account is not this work's. It pauses the model, and the work asks again afterwards.
  const pauseFor = ({ called }: Paid) =>
    called &&
    "failure" in called &&
    called.failure.cure &&
    pauseModel(ctx, called.failure.message, called.failure.cure);
  const kept = paid.flatMap((one) =>
    one.called && !pauseFor(one) && !holdFor(ctx, batch, one) ? [[one.key, one.called]] : [],
  );
  const answered = paid.filter(({ called }) => called && "message" in called);
  const isErased = withdrawn === "erasure";
  if (!isErased && kept.length > 0) await ctx.files.putJson(repliesKey(id), Object.fromEntries(kept));
  const asRead = and(eq(batches.id, id), IS_OPEN, sql`(${batches.withdrawn} is 'erasure') = ${Number(isErased)}`);
  return payForBatch(ctx, batch, paid, [
    onlyIf(ctx.store.exists(batches, asRead), "TAKEN", "It was settled or erased meanwhile."),
    ctx.store.update(batches, { state: batch.remoteId ? "fetched" : "closed" }, asRead),
    !isErased && (await record(ctx, batch, paid)),
    paid.map(pauseFor).find(Boolean) || undefined,
    paid.map((one) => holdFor(ctx, batch, one)).find(Boolean) ?? wakeRunOf(ctx, batch),
    [...new Set(answered.map(({ model }) => model))].map((model) => endTrouble(ctx, modelRefused(model))),
    await wakeForRoom(ctx),
  ]);
}
