import type {
  Message,
  MessageCreateParamsBase,
  MessageParam,
  ToolResultBlockParam,
  ToolUseBlock,
} from "@anthropic-ai/sdk/resources/messages";
import type { SessionJob, SessionResult, ToolAnswer } from "../session-job.ts";
import { ending, unusableReply } from "./endings.ts";

/** A call's answer or, once repeating it is of no use, the end of the session. */
export type Called<Answer> = { answer: Answer } | { failure: SessionResult };

/** All of a request that is a session's to choose. */
type Conversation = Pick<MessageCreateParamsBase, "system" | "cache_control" | "messages">;

export interface Gateway {
  askModel(conversation: Conversation): Promise<Called<Message>>;
  callTool(call: ToolUseBlock): Promise<Called<ToolAnswer>>;
}

const MAX_PAUSES_IN_A_ROW = 5;
const MAX_SCHEMA_FAILURES_IN_A_ROW = 2;
const CUT_OFF =
  "Your last reply passed the token limit and was dropped: none of its tool calls ran. Go on with one call a turn.";
const REMINDER =
  "This run has no outcome yet. Call the `finish` tool now and report what was done, even if it is nothing.";

/** Lets the model work through its tools until one of them ends the run, or something else does. */
export async function runSession(job: SessionJob, gateway: Gateway): Promise<SessionResult> {
  // Append-only: changing an earlier message would void the cache and every later thinking block.
  const messages: MessageParam[] = [{ role: "user", content: job.prompt }];
  let reminded = false;
  let wasCutOff = false;
  let pauses = 0;
  let schemaFailures = 0;

  for (let turn = 0; turn < job.maxTurns; turn++) {
    const asked = await gateway.askModel({
      system: [{ type: "text", text: job.system, cache_control: { type: "ephemeral" } }],
      cache_control: { type: "ephemeral" },
      messages,
    });
    if ("failure" in asked) return asked.failure;

    const { stop_reason: reason, content } = asked.answer;
    pauses = reason === "pause_turn" ? pauses + 1 : 0;
    schemaFailures = reason === "schema_enforcement_failed" ? schemaFailures + 1 : 0;
    if (schemaFailures > 0 && schemaFailures <= MAX_SCHEMA_FAILURES_IN_A_ROW) continue;
    const mayShorten: boolean = reason === "max_tokens" && !wasCutOff;
    wasCutOff = reason === "max_tokens";
    if (mayShorten) {
      messages.push({ role: "user", content: CUT_OFF });
      continue;
    }
    // The API may send an empty turn, but does not take one back.
    if (content.length > 0) messages.push({ role: "assistant", content });
    if (pauses > 0 && pauses <= MAX_PAUSES_IN_A_ROW) continue;

    const calls = content.filter((block) => block.type === "tool_use");
    if (reason === "tool_use" && calls.length > 0) {
      const results = await runTools(calls, gateway);
      if (!Array.isArray(results)) return results;
      messages.push({ role: "user", content: results });
    } else if (reason === "end_turn" || reason === "stop_sequence") {
      if (reminded) return ending("NO_OUTCOME", "The model ended without reporting an outcome, even when reminded.");
      reminded = true;
      messages.push({ role: "user", content: REMINDER });
    } else {
      return unusableReply(asked.answer);
    }
  }
  return ending("TURN_LIMIT", `The session used its ${job.maxTurns} turns without an outcome.`);
}

async function runTools(calls: ToolUseBlock[], gateway: Gateway): Promise<ToolResultBlockParam[] | SessionResult> {
  const results: ToolResultBlockParam[] = [];
  for (const call of calls) {
    const called = await gateway.callTool(call);
    if ("failure" in called) return called.failure;
    const { content, isError, ends } = called.answer;
    if (ends) return ending("FINISHED", `The run ended with ${call.name}.`);
    results.push({ type: "tool_result", tool_use_id: call.id, content, is_error: isError });
  }
  return results;
}
