import { setTimeout as sleep } from "node:timers/promises";
import type { Message, MessageCreateParamsBase, MessageStreamEvent } from "@anthropic-ai/sdk/resources/messages";
import { eq } from "drizzle-orm";
import { type Conversation, conversations } from "../../../d1/schema/chat.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { logError } from "../../base/log.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { PATIENCE, retryDelay } from "../../base/retry.ts";
import { callModel } from "../../model/call.ts";
import { failureRefusal, modelRefusal } from "../../model/failures.ts";
import { requestedWaitMs } from "../../model/retry-after.ts";

const DRAFT_EVERY_MS = 200;

export const DECLINED = "MODEL_REFUSED";

export function setDraft(ctx: Context, id: string, draft: string): Unconditional {
  return ctx.store.update(conversations, { draft }, eq(conversations.id, id));
}

/** Writes an answer into its conversation's row as it grows, with one write under way at a time. */
function drafting(
  ctx: Context,
  { id }: Conversation,
): { onEvent(this: void, event: MessageStreamEvent): void; end(): Promise<void> } {
  let text = "";
  let ended = false;
  let write: Promise<unknown> | undefined;
  async function keepUp(): Promise<void> {
    for (let written = ""; !ended; await sleep(DRAFT_EVERY_MS)) {
      if (text === written) continue;
      written = text;
      write = ctx.commit(setDraft(ctx, id, written)).catch((error: unknown) => logError("draft", error));
      await write;
    }
  }
  return {
    onEvent(event) {
      if (event.type !== "content_block_delta" || event.delta.type !== "text_delta" || !event.delta.text) return;
      const first = text === "";
      text += event.delta.text;
      if (first) void keepUp();
    },
    async end() {
      ended = true;
      await write;
    },
  };
}

function unusable({ model, stop_reason: reason, stop_details }: Message): Refusal | undefined {
  if (reason === "end_turn" || reason === "tool_use") return undefined;
  if (reason === "refusal") {
    const { code, message, details } = modelRefusal(model, stop_details);
    return refusal(code, `${message} You can go on without that message.`, details);
  }
  if (reason === "max_tokens")
    return refusal("MAX_TOKENS", "The answer was cut off. Ask for less, or raise the playbook's limits.tokens.");
  return refusal("BAD_ANSWER", `The model stopped with ${reason}.`);
}

/** The model's next reply, streamed into the conversation's draft. A short outage is waited out. */
export async function nextReply(
  ctx: Context,
  conversation: Conversation,
  request: MessageCreateParamsBase,
  signal: AbortSignal,
): Promise<Message | Refusal> {
  for (let failures = 1; ; failures++) {
    const { onEvent, ...draft } = drafting(ctx, conversation);
    const called = await callModel(ctx, request, { signal, onEvent }).finally(() => draft.end());
    if (refused(called)) return called;
    if ("message" in called) return unusable(called.message) ?? called.message;
    const no = failureRefusal(called.failure);
    const retryAfterMs = requestedWaitMs(called.failure.headers);
    const pause = retryDelay(PATIENCE.chat, { failures, key: conversation.id, retryAfterMs });
    if (no.code !== "MODEL_UNAVAILABLE" || pause === undefined) return no;
    if (!(await sleep(pause, true, { signal }).catch(() => false))) return no;
  }
}
