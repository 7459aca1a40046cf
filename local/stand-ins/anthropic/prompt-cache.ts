import type { Usage } from "@anthropic-ai/sdk/resources/messages";
import { MIN_CACHED_TOKENS } from "./models.ts";
import type { Prefix, Prompt } from "./prompt.ts";
import type { ParsedRequest } from "./request-shape.ts";

const LOOK_BACK_BLOCKS = 20;
const LIFETIME_MS = { "5m": 300_000, "1h": 3_600_000 };

/** The usage of a prompt that finds nothing in the cache. What it marks is still written, and charged. */
export function uncachedUsage(request: ParsedRequest, prompt: Prompt): Usage {
  return new PromptCache().use(request, prompt, new Date(0));
}

/** Prefix caching: entries are written at breakpoints, found again by looking back from one, and renewed when read. */
export class PromptCache {
  #entries = new Map<string, { lifetime: number; usedAt: number }>();

  /** Reads and writes the cache for one prompt, and gives its usage before any output. */
  use(request: ParsedRequest, prompt: Prompt, now: Date): Usage {
    const usedAt = now.getTime();
    for (const [key, entry] of this.#entries) if (entry.usedAt + entry.lifetime <= usedAt) this.#entries.delete(key);

    const scope = JSON.stringify([request.model, request.output_config?.format]);
    const entryOf = (prefix: Prefix) => this.#entries.get(scope + prefix.digest);
    const breakpoints = prompt.breakpoints.filter(
      ({ tokens }) => tokens >= (MIN_CACHED_TOKENS.get(request.model) ?? 0),
    );

    let read = 0;
    for (const { position } of breakpoints) {
      const hit = prompt.prefixes.slice(Math.max(0, position - LOOK_BACK_BLOCKS), position).findLast(entryOf);
      const entry = hit && entryOf(hit);
      if (entry) entry.usedAt = usedAt;
      read = Math.max(read, hit?.tokens ?? 0);
    }
    for (const point of breakpoints) {
      if (!entryOf(point)) this.#entries.set(scope + point.digest, { lifetime: LIFETIME_MS[point.ttl], usedAt });
    }

    const keptAnHour = Math.max(read, breakpoints.findLast(({ ttl }) => ttl === "1h")?.tokens ?? 0);
    const kept = breakpoints.at(-1)?.tokens ?? 0;
    return {
      input_tokens: prompt.tokens - kept,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: kept - read,
      cache_creation: { ephemeral_1h_input_tokens: keptAnHour - read, ephemeral_5m_input_tokens: kept - keptAnHour },
      output_tokens: 1,
      output_tokens_details: null,
      server_tool_use: null,
      service_tier: "standard",
      inference_geo: null,
      speed: null,
    };
  }
}
