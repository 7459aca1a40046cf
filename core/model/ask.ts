import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { ImageBlockParam, TextBlockParam } from "@anthropic-ai/sdk/resources/messages";
import type { z } from "zod";
import type { SessionGrant } from "../../d1/schema/runs.ts";
import type { Context } from "../base/context.ts";
import { messageOf, type Refusal, refusal, refused } from "../base/refusal.ts";
import { callModel } from "./call.ts";
import { failureRefusal } from "./failures.ts";

/** The refusals of an ask that another attempt may get past. */
export const TRANSIENT_CODES = ["MODEL_UNAVAILABLE", "BAD_ANSWER"];
/** Those with which another attempt would end as well. */
export const HOPELESS_CODES = ["MODEL_REFUSED", "MODEL_REJECTED", "MAX_TOKENS", "RUN_CAP"];

interface Asker extends Pick<SessionGrant, "model" | "effort" | "maxTokens"> {
  system: string;
  signal?: AbortSignal;
}

/** Stable blocks first. Give `cache_control` to the last block that later questions repeat. */
export type Question = string | (TextBlockParam | ImageBlockParam)[];

/** Data for a routine's question, in the form that sessions get theirs. No text in it can close the tag. */
export function asWork(data: object): string {
  return `<work>\n${JSON.stringify(data).replace(/<\/(?=work)/gi, "<\\/")}\n</work>`;
}

/** One metered call without tools, whose answer has this shape. An answer that is cut off or malformed is no answer. */
export async function ask<Schema extends z.ZodType>(
  ctx: Context,
  asker: Asker,
  question: Question,
  schema: Schema,
): Promise<z.output<Schema> | Refusal> {
  const { parse, ...format } = zodOutputFormat(schema);
  const called = await callModel(
    ctx,
    {
      model: asker.model,
      max_tokens: asker.maxTokens,
      output_config: { effort: asker.effort, format },
      system: [{ type: "text", text: asker.system, cache_control: { type: "ephemeral" } }],
      messages: [{ role: "user", content: question }],
    },
    { signal: asker.signal },
  );
  if (refused(called)) return called;
  if ("failure" in called) return failureRefusal(called.failure);
  const { stop_reason, content } = called.message;
  if (stop_reason === "refusal") return refusal("MODEL_REFUSED", "The model declined to answer.");
  if (stop_reason === "max_tokens")
    return refusal("MAX_TOKENS", "The answer was cut off. Raise the playbook's limits.tokens.");
  if (stop_reason !== "end_turn") return refusal("BAD_ANSWER", `The model stopped with ${stop_reason}.`);
  try {
    return parse(content.map((block) => (block.type === "text" ? block.text : "")).join(""));
  } catch (error) {
    return refusal("BAD_ANSWER", messageOf(error).slice(0, 500));
  }
}
