import type { MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { steps } from "../../d1/schema/runs.ts";
import type { NewRow } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import { runOf } from "../base/actor.ts";
import type { Context, Write } from "../base/context.ts";
import { hashOf, newId } from "../base/ids.ts";
import { mentionsIn } from "../base/mentions.ts";

export type Step = Omit<NewRow<typeof steps>, "runId" | "ms" | "key"> & { runId?: string; key?: string };

export interface Asked {
  sent?: unknown;
  format?: unknown;
  /** Tells apart the playbooks that a run asks with. Null for a prompt that is no playbook's. */
  prompt?: string | null;
}

/** What a step's record keeps of a request. A PDF is left out, since it is stored with its source. */
export function askedBy({ messages, output_config, system }: MessageCreateParamsBase): Asked {
  const content = messages.at(-1)?.content;
  const sent = Array.isArray(content) ? content.filter(({ type }) => type !== "document") : content;
  const prompt = JSON.stringify(system ?? "");
  return {
    sent,
    format: output_config?.format,
    prompt: prompt.includes("<playbook>") ? hashOf(prompt).slice(0, 8) : null,
  };
}

/** Stores what was said in a step that began `at`, and gives the write that puts it on the run's timeline. */
export async function storeStep(ctx: Context, step: Step, said: unknown): Promise<Write> {
  const runId = step.runId ?? runOf(ctx.actor).id;
  const ms = ctx.now().getTime() - step.at.getTime();
  const key = step.key ?? keys.step(runId, newId("step"));
  const json = JSON.stringify(said);
  await ctx.files.put(key, json, "application/json");
  return ctx.store.insert(steps, { ...step, runId, ms, key, mentions: mentionsIn(json) });
}

const LONGEST_TEXT = 20_000;
const LONGEST_RECORD = 100_000;

/** A step's record with its long texts cut, so that it stays JSON. So does a tool's answer, which is JSON in a text. */
export function shortened(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  const cut = `${text.slice(0, LONGEST_TEXT)}…`;
  try {
    const json = JSON.stringify(JSON.parse(text), (_, value) => (typeof value === "string" ? shortened(value) : value));
    return json.length <= LONGEST_RECORD ? json : cut;
  } catch {
    return cut;
  }
}
