import { runOf } from "../../base/actor.ts";
import type { Context } from "../../base/context.ts";
import { ask } from "../../model/ask.ts";
import { systemPrompt } from "./brief.ts";
import type { Playbook } from "./playbook.ts";
import type { Ask } from "./routine.ts";

/** Its worst case has to fit into what is left of a small run's cost. */
const MAX_TOKENS = 6000;

/** Asks with another playbook's model and prompt, from within any run and at that run's cost. */
export async function askAside(ctx: Context, playbook: Playbook): Promise<Ask> {
  const { model, effort, limits } = playbook;
  const { system } = await systemPrompt(ctx, playbook);
  const left = (runOf(ctx.actor).deadline?.getTime() ?? 0) - ctx.now().getTime();
  const asker = { model, effort, system, maxTokens: Math.min(limits.tokens, MAX_TOKENS) };
  const signal = AbortSignal.timeout(Math.max(0, left));
  return (question, schema) => ask(ctx, { ...asker, signal }, question, schema);
}
