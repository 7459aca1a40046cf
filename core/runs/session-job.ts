import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import { z } from "zod";
import { LONGEST_WAIT_MS } from "../model/retry-after.ts";

/** The `job.json` that the session program reads. */
export interface SessionJob {
  /** For the record only, as are `maxTokens` and `tools`: the gateway fixes them itself. */
  model: string;
  maxTokens: number;
  maxTurns: number;
  /** Stable text, cached. */
  system: string;
  tools: Tool[];
  /** The first message: the date and the work at hand. */
  prompt: string;
}

/** What `POST /tools/:name` answers. `ends` is set once the run has its outcome. */
export interface ToolAnswer {
  content: string;
  isError: boolean;
  ends: boolean;
}

/** The `result.json` that the session program writes. A run's outcome comes from its tool calls, never from this. */
export const sessionResult = z.object({
  code: z.string().max(60),
  message: z.string().max(2000),
  /** Whether a later attempt could succeed, as after an outage. */
  transient: z.boolean(),
  /** How long the provider has asked that attempt to wait. */
  retryAfterMs: z.number().positive().max(LONGEST_WAIT_MS).optional(),
});
export type SessionResult = z.infer<typeof sessionResult>;
