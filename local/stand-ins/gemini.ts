import { z } from "zod";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { connectionLost, Faults } from "./faults.ts";

const MODELS = ["gemini-nano-banana-2.1", "gemini-3-pro-image"];

const body = z.strictObject({
  contents: z
    .array(
      z.strictObject({
        role: z.literal("user").optional(),
        parts: z.array(z.strictObject({ text: z.string().min(1) })).min(1),
      }),
    )
    .min(1),
  generationConfig: z.strictObject({
    responseModalities: z.array(z.enum(["TEXT", "IMAGE"])).refine((kinds) => kinds.includes("IMAGE")),
    imageConfig: z
      .strictObject({
        aspectRatio: z.enum(["1:1", "2:3", "3:2", "3:4", "4:3", "9:16", "16:9", "21:9"]).optional(),
        imageSize: z.enum(["1K", "2K", "4K"]).optional(),
      })
      .optional(),
  }),
});

type GeminiFault =
  "prompt-blocked" | "image-blocked" | "no-image" | "rate-limit" | "overloaded" | "forbidden" | "lost-reply";

export interface GeminiStandIn {
  fetch(request: Request): Promise<Response>;
  faults: Faults<GeminiFault>;
  /** The requests that it accepted. */
  requests: { model: string; prompt: string; headers: Headers }[];
}

const failure = (code: number, status: string, message: string) =>
  Response.json({ error: { code, status, message } }, { status: code });
const candidate = (finishReason: string, parts?: object[]) =>
  Response.json({ candidates: [{ finishReason, content: parts && { role: "model", parts } }] });

const FAULTS: Record<Exclude<GeminiFault, "lost-reply">, () => Response> = {
  "prompt-blocked": () => Response.json({ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }),
  "image-blocked": () => candidate("IMAGE_SAFETY"),
  "no-image": () => candidate("STOP", [{ text: "I cannot draw that." }]),
  "rate-limit": () => failure(429, "RESOURCE_EXHAUSTED", "Quota exceeded."),
  overloaded: () => failure(503, "UNAVAILABLE", "The model is overloaded."),
  forbidden: () => failure(403, "PERMISSION_DENIED", "The caller does not have permission."),
};

const PICTURES = 12;
const drawn: Uint8Array[] = [];

const pictureFor = (request: number) => (drawn[request % PICTURES] ??= drawCover(`${request % PICTURES}`));

/** Gemini's `generateContent` for images. Its picture is one of a dozen patterns in turn, after a thought that is none. */
export function geminiStandIn({ apiKey }: { apiKey: string }): GeminiStandIn {
  const faults = new Faults<GeminiFault>();
  const requests: GeminiStandIn["requests"] = [];

  async function fetch(request: Request): Promise<Response> {
    const model = /^\/v1beta\/models\/([^/:]+):generateContent$/.exec(new URL(request.url).pathname)?.[1] ?? "";
    if (request.headers.get("x-goog-api-key") !== apiKey) return failure(400, "INVALID_ARGUMENT", "API key not valid.");
    if (request.method !== "POST" || !MODELS.includes(model))
      return failure(404, "NOT_FOUND", `models/${model} is not found.`);
    const parsed = body.safeParse(await request.json().catch(() => undefined));
    if (!parsed.success) return failure(400, "INVALID_ARGUMENT", z.prettifyError(parsed.error));

    const prompt = parsed.data.contents.flatMap(({ parts }) => parts.map(({ text }) => text)).join("\n");
    requests.push({ model, prompt, headers: request.headers });
    const fault = faults.take(request);
    if (fault === "lost-reply") throw connectionLost();
    if (fault) return FAULTS[fault]();
    const png = (bytes: Uint8Array) => ({ mimeType: "image/png", data: Buffer.from(bytes).toString("base64") });
    return candidate("STOP", [
      { thought: true, inlineData: png(Uint8Array.of(0)) },
      { inlineData: png(pictureFor(requests.length)) },
    ]);
  }

  return { fetch, faults, requests };
}
