import type { IncomingHttpHeaders } from "node:http";
import type { Message } from "@anthropic-ai/sdk/resources/messages";
import type { SessionResult } from "../session-job.ts";

/** A session's result, cut to the lengths that `sessionResult` accepts. */
export function ending(code: string, message: string, transient = false): SessionResult {
  return { code: code.slice(0, 60), message: message.slice(0, 2000), transient };
}

/** The end of a session whose last reply cannot be used. */
export function unusableReply({ stop_reason: reason, stop_details: details }: Message): SessionResult {
  switch (reason) {
    case "max_tokens":
      return ending("MAX_TOKENS", "A reply was cut off at the token limit. Raise the limit or ask for less at once.");
    case "model_context_window_exceeded":
      return ending("CONTEXT_EXCEEDED", "The conversation outgrew the model's context. Give one run less to read.");
    case "refusal":
      return ending("MODEL_REFUSED", `The model declined to go on (category: ${details?.category ?? "none given"}).`);
    case "schema_enforcement_failed":
      return ending("SCHEMA_FAILED", "The model's tool calls repeatedly failed to fit their schemas.");
    case "pause_turn":
      return ending("PAUSE_LIMIT", "The model paused its turn again and again without finishing it.");
    default:
      return ending("UNEXPECTED_STOP", `The model stopped with nothing to act on (stop reason: ${reason}).`);
  }
}

/** A call that gave no answer. An error inside a stream has a type but no status; a lost connection has neither. */
export interface Fault {
  message: string;
  status?: number;
  headers?: IncomingHttpHeaders;
  type?: string;
  code?: string;
}

/** What a failed call means for the session. Only a transient failure is worth repeating. */
export function failedCall(route: "MODEL" | "TOOL", { message, status, headers, type, code }: Fault): SessionResult {
  const retry = headers?.["x-should-retry"];
  if (status === 403 && retry === "false" && code) return ending(code, message);

  const said = status ? `${status} ${message}` : message;
  const passing = status ? status >= 500 || [408, 409, 429].includes(status) : type !== "invalid_request_error";
  return passing || retry === "true" ? ending(`${route}_UNAVAILABLE`, said, true) : ending(`${route}_REJECTED`, said);
}
