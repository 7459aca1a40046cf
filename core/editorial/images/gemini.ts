import { z } from "zod";
import type { Ports } from "../../base/ports.ts";
import { messageOf } from "../../base/refusal.ts";

declare module "../../base/ports.ts" {
  interface Config {
    /** Without it, code draws a cover for every article. */
    GEMINI_API_KEY?: string;
  }
}

export const GEMINI_HOST = "generativelanguage.googleapis.com";
const TIMEOUT_MS = 120_000;

const part = z.object({ thought: z.boolean().optional(), inlineData: z.object({ data: z.string() }).optional() });
const reply = z.object({
  promptFeedback: z.object({ blockReason: z.string().optional() }).optional(),
  candidates: z
    .array(
      z.object({
        finishReason: z.string().optional(),
        content: z.object({ parts: z.array(part).default([]) }).optional(),
      }),
    )
    .default([]),
});

type Generated =
  | { bytes: Uint8Array }
  /** `busy` and `refused` cost nothing. A `lost` reply may have. */
  | { failure: "blocked" | "busy" | "refused" | "lost"; reason: string };

/** Asks Gemini for one image at 16:9. */
export async function generateImage({ config, fetch }: Ports, model: string, prompt: string): Promise<Generated> {
  try {
    const response = await fetch(`https://${GEMINI_HOST}/v1beta/models/${model}:generateContent`, {
      method: "POST",
      headers: { "content-type": "application/json", "x-goog-api-key": config.GEMINI_API_KEY ?? "" },
      body: JSON.stringify({
        contents: [{ parts: [{ text: prompt }] }],
        generationConfig: { responseModalities: ["IMAGE"], imageConfig: { aspectRatio: "16:9", imageSize: "1K" } },
      }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return imageIn(reply.parse(await response.json()));
    const failure = response.status === 429 || response.status >= 500 ? "busy" : "refused";
    return { failure, reason: `HTTP ${response.status}: ${(await response.text()).slice(0, 300)}` };
  } catch (error) {
    return { failure: "lost", reason: messageOf(error).slice(0, 300) };
  }
}

// A block is a normal reply, and may even end with STOP: only bytes are a success.
function imageIn({ promptFeedback, candidates: [candidate] }: z.infer<typeof reply>): Generated {
  const data = candidate?.content?.parts.findLast(({ thought, inlineData }) => !thought && inlineData)?.inlineData
    ?.data;
  if (data) return { bytes: Buffer.from(data, "base64") };
  return { failure: "blocked", reason: promptFeedback?.blockReason ?? candidate?.finishReason ?? "NO_IMAGE" };
}
