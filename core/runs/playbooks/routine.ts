import type { z } from "zod";
import { type Run, runs } from "../../../d1/schema/runs.ts";
import type { Context } from "../../base/context.ts";
import type { Refusal } from "../../base/refusal.ts";
import { type Asker, ask, type Question } from "../../model/ask.ts";
import { BatchedAsks } from "../../model/batches/batched-asks.ts";
import { leaseOf } from "../lease.ts";
import type { Outcome } from "../task.ts";
import { withBatch } from "./batching.ts";
import { systemPrompt } from "./brief.ts";
import { forJobOf } from "./jobs.ts";
import type { Playbook } from "./playbook.ts";
import type { WorkKind } from "./probe.ts";
import { learning } from "./routine-lessons.ts";

/** Asks the playbook's model, with the playbook and its rules as the system prompt. For `name`, see `Asker`. */
export type Ask = <Schema extends z.ZodType>(
  question: Question,
  schema: Schema,
  name?: string,
) => Promise<z.output<Schema> | Refusal>;

/** For a routine that calls the model itself. */
export interface Briefing {
  playbook: Playbook;
  /** The system prompt. Reading it puts the versions of its documents on the run's record. */
  system(): Promise<string>;
  /** Asks with another playbook's model and prompt, within this run's limits. */
  askAs(other: Playbook): Ask;
  /** Asks with a model and a prompt that are no playbook's. */
  askWith(this: void, asker: Asker): Ask;
  signal: AbortSignal;
}

/** Work that code leads, in the Worker. Its playbook says how the model should answer. */
export interface Routine extends WorkKind {
  /** It is of use without the model, so it also runs while that is switched off. Its asks are then refused. */
  modelOptional?: true;
  /**
   * Whether nobody waits for this run, so that its asks go into a batch at half the price. They are then refused with
   * `IN_BATCH`, and the run starts again from the top when the answers have come. So it has to ask the same again.
   */
  canWait?: true | ((ctx: Context, run: Run) => boolean | Promise<boolean>);
  run(ctx: Context, run: Run, ask: Ask, briefing: Briefing): Promise<Outcome>;
}

declare module "../../base/parts.ts" {
  interface Parts {
    routines: Routine;
  }
}

export async function runRoutine(
  ctx: Context,
  run: Run,
  playbook: Playbook,
  routine: Routine,
  signal: AbortSignal,
): Promise<Outcome> {
  const { canWait } = routine;
  const batch = canWait && (await BatchedAsks.of(ctx, run, canWait === true || (await canWait(ctx, run))));
  const documents: Record<string, number> = {};
  async function loadPrompt(of: Playbook): Promise<string> {
    const prompt = await systemPrompt(ctx, of);
    Object.assign(documents, prompt.documents);
    await ctx.commit(ctx.store.update(runs, { documents }, leaseOf(run)));
    return prompt.system;
  }
  const prompts = new Map<string, Promise<string>>();
  function system(of = playbook): Promise<string> {
    const prompt = prompts.get(of.name) ?? loadPrompt(of);
    prompts.set(of.name, prompt);
    return prompt;
  }
  function askWith(asker: Asker): Ask {
    return (question, schema, name) => ask(ctx, { ...asker, signal, batch, name }, question, schema);
  }
  function askAs(of: Playbook): Ask {
    const asker = { model: of.model, effort: of.effort, maxTokens: playbook.limits.tokens };
    return learning(ctx, of, async (question, schema, name) =>
      askWith({ ...asker, system: forJobOf(question, await system(of)) })(question, schema, name),
    );
  }
  const outcome = await routine.run(ctx, run, askAs(playbook), { playbook, system, askAs, askWith, signal });
  return batch ? withBatch(ctx, run, batch, outcome) : outcome;
}
