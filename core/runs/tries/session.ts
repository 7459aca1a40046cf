import type { ToolUseBlock } from "@anthropic-ai/sdk/resources/messages";
import type { BoxJob, BoxResult } from "../../base/boxes.ts";
import type { Context } from "../../base/context.ts";
import { checked } from "../../base/input-faults.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { failureRefusal } from "../../model/failures.ts";
import { storeStep } from "../../model/transcript.ts";
import { takeTurn } from "../gateway/model-turn.ts";
import { callTool, toolAnswer } from "../gateway/tool-call.ts";
import { contextForToken } from "../lease.ts";
import { ending } from "../session/endings.ts";
import { type Gateway, runSession } from "../session/tool-loop.ts";
import type { SessionJob, ToolAnswer } from "../session-job.ts";
import { changingTool } from "./record.ts";

const endedBy = ({ code, message }: Refusal) => ({ failure: ending(code, message) });

/** What a changing tool would check a past run's work against has moved on, so only the form of its input is. */
async function pretend(ctx: Context, { name, input }: ToolUseBlock): Promise<ToolAnswer | undefined> {
  const isGranted = "run" in ctx.actor && ctx.actor.run.grant?.tools.includes(name);
  const tool = isGranted && changingTool(ctx, name);
  if (!tool) return undefined;
  const given = checked(tool.input.strict(), input);
  const result = refused(given) ? given : { message: "Recorded." };
  const { content, isError } = await toolAnswer(ctx, { name, input, at: ctx.now() }, result);
  return { content, isError, ends: false };
}

/** The gateway of a session on a copy. Its steps go on the timeline of the real run. */
function gatewayOf(real: Context, copy: Context, token: string, isPast: boolean, signal: AbortSignal): Gateway {
  return {
    async askModel(conversation) {
      const ctx = await contextForToken(copy.ports, token);
      const turn = refused(ctx) ? ctx : await takeTurn(ctx, conversation, { signal });
      if (refused(turn)) return endedBy(turn);
      return "message" in turn ? { answer: turn.message } : endedBy(failureRefusal(turn.failure));
    },
    async callTool(call) {
      const { name, input } = call;
      const at = real.now();
      const ctx = await contextForToken(copy.ports, token);
      if (refused(ctx)) return endedBy(ctx);
      const answer = (isPast && (await pretend(ctx, call))) || (await callTool(ctx, name, input));
      if (refused(answer)) return endedBy(answer);
      const { content, isError } = answer;
      const result: string = isError ? JSON.parse(content).error : "OK";
      const step = await storeStep(real, { kind: "tool", name: name.slice(0, 64), result, at }, { input, content });
      const no = await real.commit(step);
      return no ? endedBy(no) : { answer };
    },
  };
}

/** Runs the session's own loop in the Worker, since a sandbox's calls could not reach the copy. */
export async function sessionOnCopy(
  real: Context,
  copy: Context,
  { token, files }: BoxJob,
  options: { isPast: boolean; signal: AbortSignal },
): Promise<BoxResult> {
  const [brief] = files.flatMap((file) => ("key" in file ? file.key : []));
  const job = await (await copy.ports.bucket.get(brief ?? ""))?.json<SessionJob>();
  if (!job) return { ended: "lost", reason: "The session has no brief." };
  const gateway = gatewayOf(real, copy, token, options.isPast, options.signal);
  return { ended: "finished", result: await runSession(job, gateway) };
}
