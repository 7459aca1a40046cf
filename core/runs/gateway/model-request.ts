import type { MessageCreateParamsBase, ToolUnion } from "@anthropic-ai/sdk/resources/messages";
import { z } from "zod";
import type { SessionGrant } from "../../../d1/schema/runs.ts";
import { checked } from "../../base/input-faults.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";

// Images and documents are left out: their price is not bounded by their size, and the provider would fetch their URLs.
// So is the one-hour cache, which costs more than is reserved.
const cacheControl = z.strictObject({ type: z.literal("ephemeral") }).nullish();
const text = z.looseObject({ type: z.literal("text"), text: z.string(), cache_control: cacheControl });
const texts = z.union([z.string(), z.array(text)]);

const block = z.discriminatedUnion("type", [
  text,
  z.looseObject({ type: z.literal("tool_result"), content: texts.optional(), cache_control: cacheControl }),
  z.looseObject({
    type: z.enum(["tool_use", "thinking", "redacted_thinking", "server_tool_use", "web_search_tool_result"]),
    cache_control: cacheControl,
  }),
]);

const allowed = z.object({
  system: texts.optional(),
  cache_control: cacheControl,
  messages: z
    .array(z.object({ role: z.enum(["user", "assistant"]), content: z.union([z.string(), z.array(block)]) }))
    .min(1),
});

/** The provider's own web search, for a playbook that allows any. Each use that it may make is reserved before the call. */
export function searchTools(searches: number): ToolUnion[] {
  return searches > 0
    ? [{ type: "web_search_20260318", name: "web_search", max_uses: searches, allowed_callers: ["direct"] }]
    : [];
}

/** What the provider is sent for a sandbox's request: its conversation, and everything else as the run was granted. */
export function modelRequestOf(
  body: unknown,
  grant: SessionGrant,
  tools: ToolUnion[],
): MessageCreateParamsBase | Refusal {
  const parsed = checked(allowed, body);
  if (refused(parsed)) return refusal("REQUEST_REFUSED", parsed.message.slice(0, 500));
  return {
    ...(parsed as Pick<MessageCreateParamsBase, "system" | "messages" | "cache_control">),
    model: grant.model,
    max_tokens: grant.maxTokens,
    output_config: { effort: grant.effort },
    tools: [...tools, ...searchTools(grant.searches)],
  };
}
