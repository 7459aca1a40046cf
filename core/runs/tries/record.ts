import type { ContentBlock } from "@anthropic-ai/sdk/resources/messages";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { type Run, steps } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import type { Operation } from "../../base/operation.ts";
import { agentTools } from "../../base/tools.ts";
import type { Asked } from "../../model/transcript.ts";
import { finish } from "../playbooks/finish.ts";

// All that a try is asked and finds is kept as steps of its run, so that retention and erasure cover it.

export const TRY = "try";

export interface TryRequest {
  task: string;
  /** The playbook, and any rules that are tried with it. */
  documents: { path: string; body: string }[];
  /** The version of the stored playbook at the time, or 0. */
  base: number;
  /** The past run whose work it is given, or the waiting run whose place it takes. */
  source?: Pick<Run, "id" | "subject">;
  isPast: boolean;
  /** The run that is shown beside it. */
  beside?: string;
}

export const tryEnding = z.object({
  state: z.string(),
  summary: z.string().nullable(),
  note: z.string().nullable().optional(),
  /** What it would have left behind, in words. */
  leaves: z.array(z.string()),
});

type Step = typeof steps.$inferSelect;
type Said = Asked & { input?: unknown; content?: string | ContentBlock[] };

export async function logged<Value>(
  ctx: Context,
  runId: string,
  name: "request" | "ending",
): Promise<Value | undefined> {
  const step = await ctx.store.one(steps, and(eq(steps.runId, runId), eq(steps.kind, "log"), eq(steps.name, name)));
  return step && (await ctx.files.get(step.key))?.json<Value>();
}

/** A run's steps of this kind, with what was said in them, as far as that is still kept. */
export async function stepsOf(ctx: Context, runId: string, kind: Step["kind"]): Promise<(Step & { said: Said })[]> {
  const where = and(eq(steps.runId, runId), eq(steps.kind, kind));
  const told = async (step: Step) => {
    const said = await (await ctx.files.get(step.key))?.json<Said>();
    return said ? [{ ...step, said }] : [];
  };
  return (await Promise.all((await ctx.store.all(steps, { where, orderBy: steps.seq })).map(told))).flat();
}

/** A routine's answers, but for those of its helpers. It asks with its own playbook first. */
async function ownAnswers(ctx: Context, runId: string): Promise<(Step & { said: Said })[]> {
  const answered = (await stepsOf(ctx, runId, "model")).filter(({ said }) => said.content && said.prompt !== null);
  return answered.filter(({ said }) => said.prompt === answered[0]?.said.prompt);
}

/** The answered questions that a routine put with its own playbook, each once. */
export async function ownQuestions(ctx: Context, runId: string): Promise<(Step & { said: Said })[]> {
  const answered = (await ownAnswers(ctx, runId)).filter(({ said }) => said.format);
  return [...new Map(answered.map((step) => [JSON.stringify(step.said.sent), step])).values()];
}

/** The tool of this name, if calling it is an action and not a way to learn something. */
export function changingTool(ctx: Context, name: string): Operation | undefined {
  const tool = agentTools(ctx.ports.areas).find((one) => one.name === name);
  return tool && !tool.reads && tool.reach !== "web" && name !== finish.name ? tool : undefined;
}

export const action = z.object({
  what: z.string().describe("A tool, or `answer` for an answer to a routine's question"),
  result: z.string(),
  said: z.unknown().describe("The tool's input, or the answer"),
});

function answerIn({ content }: Said): unknown {
  const text = Array.isArray(content) ? content.map((block) => (block.type === "text" ? block.text : "")).join("") : "";
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What a run did: a session's calls of changing tools, or a routine's answers. */
export async function actionsOf(ctx: Context, runId: string): Promise<z.infer<typeof action>[]> {
  const calls = await stepsOf(ctx, runId, "tool");
  if (calls.length > 0)
    return calls
      .filter(({ name }) => changingTool(ctx, name))
      .map(({ name, result, said }) => ({ what: name, result, said: said.input }));
  return (await ownAnswers(ctx, runId)).map(({ said }) => ({ what: "answer", result: "OK", said: answerIn(said) }));
}
