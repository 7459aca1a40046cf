import type { MessageParam, ToolResultBlockParam, ToolUseBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { and, eq, isNull } from "drizzle-orm";
import { type Conversation, chatMessages, conversations } from "../../../d1/schema/chat.ts";
import { people, type Role } from "../../../d1/schema/governance.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { SYSTEM } from "../../base/actor.ts";
import type { Context, Write } from "../../base/context.ts";
import { hashOf, newId } from "../../base/ids.ts";
import type { Operation, Reach } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import type { RunEnding } from "../../runs/conclude.ts";
import { claimToolCall, toolAnswer } from "../../runs/gateway/tool-call.ts";
import type { Briefing, Routine } from "../../runs/playbooks/routine.ts";
import { asTool } from "../../runs/playbooks/tools.ts";
import { IDLE, type Outcome } from "../../runs/task.ts";
import { answeredBy, conversationById, conversationIdOf } from "../conversations.ts";
import { post, remark } from "../messages.ts";
import { callsIn, type History } from "./history.ts";
import { openHistory } from "./opening.ts";
import { nextReply, setDraft } from "./reply.ts";

const MAX_RESULT_CHARACTERS = 40_000;

/** One message being answered. `desk` is under the run's lease. */
export interface Turn {
  ctx: Context;
  conversation: Conversation;
  /** Who wrote it, with the role that they have now. */
  person: { id: string; role: Role };
  signal: AbortSignal;
}

export interface ChatTool extends Pick<Operation, "name" | "summary" | "input"> {
  reach: Reach;
  call(turn: Turn, input: unknown): Promise<unknown>;
}

/** A kind of conversation. */
export interface Chat {
  kind: Conversation["kind"];
  summary: string;
  tools: ChatTool[];
  /** How things stand as a turn begins, a line each. */
  situation(turn: Turn): Promise<string[]>;
}

/** Gives the function that stores a turn's history. Each version has a key of its own, so that a stale run overwrites none. */
function keeperOf({ ctx, conversation }: Turn): (history: History, also?: Write) => Promise<Refusal | undefined> {
  let current = conversation.historyKey;
  return async (history, also) => {
    const historyKey = `chats/${conversation.id}/${newId("history")}.json`;
    await ctx.files.putJson(historyKey, history);
    const no = await ctx.commit(
      ctx.store.update(conversations, { historyKey, draft: "" }, eq(conversations.id, conversation.id)),
      also,
    );
    const spare = no ? historyKey : current;
    if (spare) await ctx.files.delete([spare]);
    if (!no) current = historyKey;
    return no;
  };
}

async function runCalls(
  turn: Turn,
  tools: ChatTool[],
  calls: ToolUseBlockParam[],
  maxTurns: number,
): Promise<MessageParam | Refusal> {
  const { ctx } = turn;
  const content: ToolResultBlockParam[] = [];
  for (const { id, name, input } of calls) {
    const spent = await ctx.commit(claimToolCall(ctx, maxTurns));
    if (spent) return spent;
    const at = ctx.now();
    const tool = tools.find((one) => one.name === name);
    const result = tool ? await tool.call(turn, input) : refusal("FORBIDDEN", "There is no such tool.");
    const { record, content: whole, isError } = await toolAnswer(ctx, { name, input, at }, result);
    await ctx.as(SYSTEM).commit(record);
    const cut = `${whole.slice(0, MAX_RESULT_CHARACTERS).toWellFormed()}\n[Cut here. Ask for less at once.]`;
    content.push({
      type: "tool_result",
      tool_use_id: id,
      content: whole.length > MAX_RESULT_CHARACTERS ? cut : whole,
      is_error: isError,
    });
  }
  return { role: "user", content };
}

/** Lets the model answer, through as many tool calls as it needs. Each step is stored before the next is taken. */
async function converse(
  turn: Turn,
  run: Run,
  briefing: Briefing,
  tools: ChatTool[],
  history: History,
): Promise<Refusal | undefined> {
  const { ctx, conversation, signal } = turn;
  const { model, effort, limits } = briefing.playbook;
  const { messages } = history;
  const keep = keeperOf(turn);
  const request = {
    model,
    max_tokens: limits.tokens,
    output_config: { effort },
    tools: tools.map(asTool),
    system: [{ type: "text" as const, text: await briefing.system(), cache_control: { type: "ephemeral" as const } }],
    cache_control: { type: "ephemeral" as const },
    messages,
  };
  for (let replies = run.turns; messages.at(-1)?.role === "user"; replies++) {
    const unkept = await keep(history);
    if (unkept) return unkept;
    if (replies >= limits.turns)
      return refusal("TURN_LIMIT", `The playbook allows ${limits.turns} steps for one message. Say "go on".`);
    const reply = await nextReply(ctx, conversation, request, signal);
    if (refused(reply)) return reply;
    const text = reply.content
      .flatMap((block) => (block.type === "text" ? block.text : []))
      .join("")
      .trim();
    if (!text && reply.stop_reason === "end_turn") return refusal("NO_ANSWER", "The model had nothing to say.");

    messages.push({ role: "assistant", content: reply.content });
    const no = await keep(history, text !== "" && post(ctx, conversation, reply.id, { author: "model", text }));
    const calls = callsIn(messages.at(-1));
    if (no || calls.length === 0) return no;
    const results = await runCalls(turn, tools, calls, limits.turns);
    if (refused(results)) return results;
    messages.push(results);
  }
}

async function takeTurn(chat: Chat, ctx: Context, run: Run, briefing: Briefing): Promise<Outcome> {
  const conversation = await conversationById(ctx, run.subject ?? "");
  const message = await ctx.store.one(chatMessages, eq(chatMessages.id, answeredBy(run)));
  if (!message || conversation?.kind !== chat.kind || conversation.trashedAt) return IDLE;
  const person = await ctx.store.one(people, and(eq(people.id, message.personId ?? ""), isNull(people.trashedAt)));
  if (!person || person.role === "viewer")
    return { state: "failed", code: "FORBIDDEN", summary: "Its writer no longer has the editor role.", handled: true };

  const { playbook, signal } = briefing;
  const turn = { ctx, conversation, person, signal };
  const tools = chat.tools.filter(({ name }) => playbook.tools.includes(name));
  const frame = hashOf(JSON.stringify([playbook.model, await briefing.system(), tools.map(asTool)]));
  const history = await openHistory(ctx, { conversation, message, frame, situation: await chat.situation(turn) });
  const no = await converse(turn, run, briefing, tools, history);
  // An answer that came hours later would be of no use, so a spent budget ends a turn instead of holding it.
  return no
    ? { state: "failed", code: no.code, summary: no.message, handled: true }
    : { state: "done", summary: "Answered a message." };
}

/** The work of a chat's playbook: one run answers one message. */
export function chatRoutine(chat: Chat): Routine {
  return {
    name: `${chat.kind}-conversation`,
    summary: chat.summary,
    reach: "private",
    tools: chat.tools,
    run: (ctx, run, _ask, briefing) => takeTurn(chat, ctx, run, briefing),
  };
}

/** No turn ends in silence: unless it answered or a person stopped it, the conversation is told why. */
export const turnEnding: RunEnding = async (ctx, run, { state, code, summary }) => {
  const id = conversationIdOf(run);
  const conversation = id && (await conversationById(ctx, id));
  if (!conversation) return;
  const told = state === "failed" || state === "queued";
  const what =
    state === "failed" ? "That could not be answered." : "The answer was interrupted, and goes on when it can.";
  return [
    setDraft(ctx, conversation.id, ""),
    told && remark(ctx, conversation, `${run.id}:${state}:${code}`, `${what} ${summary}`),
  ];
};
