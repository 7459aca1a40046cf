import { BATCHES_PATH } from "./batches.ts";
import type { ApiError } from "./errors.ts";
import { MIN_CACHED_TOKENS } from "./models.ts";
import { type Prompt, readPrompt } from "./prompt.ts";
import { requestProblem } from "./request-rules.ts";
import { type ParsedRequest, requestShape } from "./request-shape.ts";

const API_VERSION = "2026-10-21";
const MAX_REQUEST_BYTES = 32_000_000;
const MAX_BATCH_BYTES = 256_000_000;

/** The id in a request for one model's details. */
export function modelLookedUp({ method, url }: Pick<Request, "method" | "url">): string | undefined {
  return method === "GET" ? /^\/v1\/models\/([^/]+)$/.exec(new URL(url).pathname)?.[1] : undefined;
}

export function listsModels({ method, url }: Pick<Request, "method" | "url">): boolean {
  return method === "GET" && new URL(url).pathname === "/v1/models";
}

/** Why a request is turned away before its body is read as JSON; undefined if it is not. */
export function envelopeError({ method, url, headers }: Request, body: string, apiKey: string): ApiError | undefined {
  const known = method === "POST" ? new URL(url).pathname === "/v1/messages" : modelLookedUp({ method, url });
  const isBatch = new URL(url).pathname.startsWith(BATCHES_PATH);
  if (!known && !isBatch && !listsModels({ method, url })) return { status: 404, message: "Not found" };
  if (Buffer.byteLength(body) > (isBatch ? MAX_BATCH_BYTES : MAX_REQUEST_BYTES))
    return { status: 413, message: "Request exceeds the maximum size" };

  const keys = [headers.get("x-api-key"), headers.get("authorization")?.replace(/^Bearer /, "")].filter(Boolean);
  if (keys.length === 0) return { status: 401, message: "x-api-key header is required" };
  if (keys.some((key) => key !== apiKey)) return { status: 401, message: "invalid x-api-key" };
  if (headers.get("anthropic-version") !== API_VERSION) return invalid(`anthropic-version: must be ${API_VERSION}`);
}

/** The body's value, or undefined if it is not JSON. Like the API, this counts half a surrogate pair as not JSON. */
export function parseBody(body: string): unknown {
  try {
    return JSON.parse(body, (_, value: unknown) => {
      if (typeof value === "string" && !value.isWellFormed()) throw new SyntaxError("lone surrogate");
      return value;
    });
  } catch {
    return undefined;
  }
}

/** Holds a body against the API's shape, models and rules. */
export function admit(json: unknown): { request: ParsedRequest; prompt: Prompt } | ApiError {
  if (json === undefined) return invalid("The request body is not valid JSON, or holds half a surrogate pair.");
  const { data: request, error } = requestShape.safeParse(json);
  if (error)
    return invalid(error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`).join("; "));
  if (!MIN_CACHED_TOKENS.has(request.model)) return { status: 404, message: `model: ${request.model}` };

  const prompt = readPrompt(request);
  const problem = requestProblem(request, prompt);
  return problem ? invalid(problem) : { request, prompt };
}

function invalid(message: string): ApiError {
  return { status: 400, message };
}
