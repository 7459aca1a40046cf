import type { MessageStream } from "@anthropic-ai/sdk/lib/MessageStream";
import type { Message, MessageCreateParamsBase, MessageStreamEvent, Usage } from "@anthropic-ai/sdk/resources/messages";
import { eq } from "drizzle-orm";
import { runs } from "../../d1/schema/runs.ts";
import { plus } from "../../d1/store.ts";
import { runOf, SYSTEM } from "../base/actor.ts";
import type { Context, Write } from "../base/context.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { MODEL_SWITCH, whileOn } from "../base/switches.ts";
import { endTrouble } from "../governance/troubles/troubles.ts";
import { anthropicOf } from "./client.ts";
import {
  failureOf,
  type ModelFailure,
  modelRefused,
  noModel,
  pauseModel,
  reportRefusedModel,
  STORE_A_KEY,
} from "./failures.ts";
import { reserve, settle } from "./meter.ts";
import { costOf, priceOf, promptTokensOf, worstCaseOf } from "./prices.ts";
import { type Asked, askedBy, type Step, storeStep } from "./transcript.ts";

export interface CallOptions {
  /** Further conditions and writes for the reservation. */
  claims?: Write;
  signal?: AbortSignal;
  onEvent?(event: MessageStreamEvent): void;
}

export type Called = { message: Message } | { failure: ModelFailure };

/** The usage of a reply that an error has cut short. Output is counted only at the end, so each byte received stands for a token. */
function usageSoFar({ usage, content }: Message): Usage {
  const received = content.length > 0 ? Buffer.byteLength(JSON.stringify(content)) : 0;
  const searches = content.filter(({ type }) => type === "server_tool_use").length;
  return {
    ...usage,
    output_tokens: Math.max(usage.output_tokens, received),
    server_tool_use: { web_search_requests: searches, web_fetch_requests: 0 },
  };
}

async function stream(
  ctx: Context,
  request: MessageCreateParamsBase,
  { signal, onEvent }: CallOptions,
): Promise<{ message: Message } | { failure: ModelFailure; begun: Message | undefined }> {
  let reply: MessageStream | undefined;
  try {
    reply = anthropicOf(ctx.ports).messages.stream(request, { signal });
    if (onEvent) reply.on("streamEvent", onEvent);
    return { message: await reply.finalMessage() };
  } catch (error) {
    return { failure: failureOf(error, request.model), begun: reply?.currentMessage };
  }
}

/** Puts a reply on its run's timeline, and its tokens into the run's totals. */
export async function recordReply(
  ctx: Context,
  step: Omit<Step, "result"> & { runId: string },
  asked: Asked,
  { usage, content, stop_reason }: Message,
): Promise<Write> {
  const tokens = {
    inputTokens: promptTokensOf(usage),
    cachedTokens: usage.cache_read_input_tokens ?? 0,
    outputTokens: usage.output_tokens,
  };
  const totals = {
    inputTokens: plus(runs.inputTokens, tokens.inputTokens),
    cachedTokens: plus(runs.cachedTokens, tokens.cachedTokens),
    outputTokens: plus(runs.outputTokens, tokens.outputTokens),
  };
  return [
    await storeStep(ctx, { ...step, ...tokens, result: stop_reason ?? "unknown" }, { ...asked, content }),
    ctx.store.update(runs, totals, eq(runs.id, step.runId)),
  ];
}

/** The way to the model for whoever waits: reserves the worst case, calls, settles from reported usage and puts the turn on record. */
export async function callModel(
  ctx: Context,
  request: MessageCreateParamsBase,
  options: CallOptions = {},
): Promise<Called | Refusal> {
  const system = ctx.as(SYSTEM);
  const thisRun = eq(runs.id, runOf(ctx.actor).id);
  const countTurns = (turns: number) => ctx.store.update(runs, { turns: plus(runs.turns, turns) }, thisRun);
  const { payer } = ctx.ports;
  if (payer)
    return (await ctx.commit(options.claims, countTurns(1))) ?? callModel(payer, request, { ...options, claims: [] });
  const price = priceOf(ctx.settings, request.model);
  if (!price) return refusal("UNKNOWN_MODEL", `${request.model} has no price. Add it under prices in the settings.`);
  if (!ctx.ports.config.ANTHROPIC_API_KEY)
    await system.commit(pauseModel(system, "ANTHROPIC_API_KEY is not set.", STORE_A_KEY));
  const charge = await reserve(ctx, request.model, worstCaseOf(ctx.settings, price, request), [
    whileOn(ctx, [MODEL_SWITCH]),
    options.claims,
    countTurns(1),
  ]);
  if (refused(charge)) return charge;

  const step = { kind: "model", name: request.model, runId: charge.runId, at: ctx.now() } as const;
  const called = await stream(ctx, request, options);
  const asked = askedBy(request);
  if ("failure" in called) {
    const { status, message, cure, modelCure } = called.failure;
    const used = called.begun ? costOf(ctx.settings, price, usageSoFar(called.begun)) : 0;
    const cost = status ? Math.min(used, charge.reserved) : charge.reserved;
    const record = await storeStep(
      ctx,
      { ...step, cost, result: status ? `HTTP_${status}` : "REPLY_LOST" },
      { ...asked, error: message },
    );
    await settle(ctx, charge, cost, [
      record,
      status !== undefined && countTurns(-1),
      cure !== undefined && pauseModel(system, message, cure),
      reportRefusedModel(system, charge, called.failure),
    ]);
    if (modelCure) return noModel(modelCure);
    // The fault is the account's and not this piece of work's, so the work is told what all later calls are told.
    return cure
      ? refusal("SWITCHED_OFF", `The ${MODEL_SWITCH} switch is off: ${message}`)
      : { failure: called.failure };
  }

  const cost = costOf(ctx.settings, price, called.message.usage);
  await settle(ctx, charge, cost, [
    await recordReply(ctx, { ...step, cost }, asked, called.message),
    endTrouble(system, modelRefused(request.model)),
  ]);
  return called;
}
