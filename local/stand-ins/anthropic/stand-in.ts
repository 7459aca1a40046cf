import type { Message, MessageCreateParams, Usage } from "@anthropic-ai/sdk/resources/messages";
import type { MessageBatchResult } from "@anthropic-ai/sdk/resources/messages/batches";
import type { ErrorResponse } from "@anthropic-ai/sdk/resources/shared";
import { connectionLost, Faults, untilAborted } from "../faults.ts";
import { admit, envelopeError, listsModels, modelLookedUp, parseBody } from "./admission.ts";
import type { Answerer } from "./answerer.ts";
import { BATCHES_PATH, Batches, type Work } from "./batches.ts";
import { type ApiError, ERROR_FAULTS, errorBody, errorResponse, newId } from "./errors.ts";
import { type StreamFault, streamResponse } from "./event-stream.ts";
import { completeMessage, openMessage } from "./message.ts";
import { MIN_CACHED_TOKENS } from "./models.ts";
import type { Prompt } from "./prompt.ts";
import { PromptCache, uncachedUsage } from "./prompt-cache.ts";
import type { ParsedRequest } from "./request-shape.ts";

/**
 * Without streaming, `error-first` and `stream-error` are a 529, and the other stream faults are a lost reply.
 * With `endless-thought` the model thinks until `max_tokens`.
 */
type AnthropicFault = keyof typeof ERROR_FAULTS | StreamFault | "lost-reply" | "hang" | "endless-thought";

type ModelCall = {
  request: MessageCreateParams;
  headers: Headers;
  status: number;
  /** What was billed, whether or not the reply arrived. Absent if the call was refused. */
  usage?: Usage;
  error?: string;
  /** It came in a batch, and is billed when that ends. */
  batched?: true;
};

export type AnthropicStandIn = {
  fetch(request: Request): Promise<Response>;
  answerWith(answer: Answerer): void;
  /** Every request with a JSON body, in order of arrival. */
  calls: ModelCall[];
  /** A fault's `on` is looked for in the request's body. Faults strike only requests that would have been accepted. */
  faults: Faults<AnthropicFault>;
  /** The faults above that are errors or thoughts also strike the requests in a batch. Those of the line are its own. */
  batches: Batches;
  /** The calls of batches, in the order in which they were billed. */
  billed: ModelCall[];
};

type AnthropicOptions = {
  apiKey: string;
  answer: Answerer;
  now?: () => Date;
  /** For an answerer that takes real time. It is called when a batch has all its answers. */
  onBatchAnswered?: () => void;
};

const IN_A_BATCH = [...Object.keys(ERROR_FAULTS), "stream-error", "error-first", "endless-thought"] as AnthropicFault[];

const thinkingOn: Answerer = ({ max_tokens }) => ({ content: [], outputTokens: max_tokens + 1 });

/** The Messages API, with an answerer in the model's place. */
export function anthropicStandIn({
  apiKey,
  answer,
  now = () => new Date(),
  onBatchAnswered,
}: AnthropicOptions): AnthropicStandIn {
  const calls: ModelCall[] = [];
  const faults = new Faults<AnthropicFault>();
  const cache = new PromptCache();
  const billed: ModelCall[] = [];
  const batches = new Batches({ now, work, onAnswered: onBatchAnswered });
  let answerer = answer;

  async function fetch(http: Request): Promise<Response> {
    const body = await http.text();
    if (listsModels(http)) {
      const error = envelopeError(http, body, apiKey);
      return listModels(error ?? (faults.take(body, ["unauthorized"]) && ERROR_FAULTS.unauthorized));
    }
    const id = modelLookedUp(http);
    if (id) return describeModel(id, envelopeError(http, body, apiKey));
    const json = parseBody(body);
    if (new URL(http.url).pathname.startsWith(BATCHES_PATH)) {
      const error = envelopeError(http, body, apiKey);
      return error ? errorResponse(error) : batches.fetch(http, json);
    }
    const call: ModelCall = { request: json as MessageCreateParams, headers: http.headers, status: 200 };
    if (json) calls.push(call);

    const admitted = envelopeError(http, body, apiKey) ?? admit(json);
    if ("status" in admitted) return refuse(call, admitted);
    const fault = faults.take(body);
    if (isErrorFault(fault)) return refuse(call, ERROR_FAULTS[fault]);

    const { request, prompt } = admitted;
    if ((fault === "stream-error" || fault === "error-first") && !request.stream)
      return refuse(call, ERROR_FAULTS.overloaded);
    const usage = cache.use(request, prompt, now());
    if (fault !== "error-first") call.usage = usage;
    if (fault === "hang") return untilAborted(http.signal);

    const opened = openMessage(request.model, usage);
    if (fault === "error-first") return streamResponse(opened, Promise.resolve(opened), fault);
    const written = write(call, opened, request, prompt, fault === "endless-thought" ? thinkingOn : answerer);
    const outcome = Promise.race([written, untilAborted(http.signal)]);
    const broken = fault === "endless-thought" ? undefined : fault;
    if (request.stream && broken !== "lost-reply") {
      // An abort reaches whoever reads the stream, and there may be no one.
      outcome.catch(() => {});
      return streamResponse(opened, outcome, broken);
    }

    const message = await outcome;
    if (broken) throw connectionLost();
    return "status" in message
      ? refuse(call, message)
      : Response.json(message, { headers: { "request-id": newId("req") } });
  }

  /** A batch is promised no cache hit, so it gets none. */
  async function answerInBatch(call: ModelCall): Promise<Message | ApiError> {
    const admitted = admit(call.request);
    if ("status" in admitted) return admitted;
    const { request, prompt } = admitted;
    if (request.stream) return { status: 400, message: "stream: not supported in a batch" };
    const fault = faults.take(JSON.stringify(call.request), IN_A_BATCH);
    if (fault && fault !== "endless-thought") return ERROR_FAULTS[isErrorFault(fault) ? fault : "overloaded"];
    const opened = openMessage(request.model, { ...uncachedUsage(request, prompt), service_tier: "batch" });
    return write({ ...call }, opened, request, prompt, fault ? thinkingOn : answerer);
  }

  function work(request: MessageCreateParams, headers: Headers): Work {
    const call: ModelCall = { request, headers, status: 200, batched: true };
    calls.push(call);
    let usage: Usage | undefined;
    const result = answerInBatch(call).then((said): MessageBatchResult => {
      if ("status" in said) {
        Object.assign(call, { status: said.status, error: said.message });
        return { type: "errored", error: errorBody(said) as ErrorResponse };
      }
      usage = said.usage;
      return { type: "succeeded", message: said };
    });
    return { result, bill: () => void billed.push(Object.assign(call, { usage })) };
  }

  async function write(
    call: ModelCall,
    opened: Message,
    request: ParsedRequest,
    prompt: Prompt,
    model: Answerer,
  ): Promise<Message | ApiError> {
    try {
      const message = completeMessage(opened, await model(call.request), request, prompt);
      call.usage = message.usage;
      return message;
    } catch (error) {
      call.error = `The answerer failed: ${String(error)}`;
      return { status: 500, message: call.error };
    }
  }

  function answerWith(next: Answerer): void {
    answerer = next;
  }

  return { fetch, answerWith, calls, faults, batches, billed };
}

function listModels(error: ApiError | undefined): Response {
  if (error) return errorResponse(error);
  const ids = [...MIN_CACHED_TOKENS.keys()];
  const data = ids.map((id) => ({ type: "model", id, display_name: id }));
  return Response.json({ data, has_more: false, first_id: ids[0], last_id: ids.at(-1) });
}

function describeModel(id: string, error: ApiError | undefined): Response {
  if (error || !MIN_CACHED_TOKENS.has(id)) return errorResponse(error ?? { status: 404, message: `model: ${id}` });
  return Response.json({ type: "model", id, display_name: id });
}

function isErrorFault(fault: AnthropicFault | undefined): fault is keyof typeof ERROR_FAULTS {
  return fault !== undefined && fault in ERROR_FAULTS;
}

function refuse(call: ModelCall, error: ApiError): Response {
  call.status = error.status;
  call.error = error.message;
  return errorResponse(error);
}
