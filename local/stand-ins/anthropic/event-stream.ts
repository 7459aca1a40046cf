import { setTimeout as sleep } from "node:timers/promises";
import type {
  ContentBlock,
  Message,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";
import { connectionLost } from "../faults.ts";
import { type ApiError, ERROR_FAULTS, errorBody, newId } from "./errors.ts";

const PING_MS = 10_000;
const DELTAS_PER_BLOCK = 4;

/** How a stream can fail after its 200: with an error event, a broken connection, or a clean end that comes too soon. */
export type StreamFault = "error-first" | "stream-error" | "cut-stream" | "short-stream" | "stall-stream";

type StreamEvent = RawMessageStreamEvent | { type: "ping" | "error" };

/** Streams a message. It starts at once, and pings for as long as the answer takes. */
export function streamResponse(opened: Message, outcome: Promise<Message | ApiError>, fault?: StreamFault): Response {
  const source = events(opened, outcome, fault);
  const body = new ReadableStream({
    async pull(stream) {
      const { done, value: event } = await source.next();
      if (done) stream.close();
      else stream.enqueue(Buffer.from(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`));
    },
  });
  const headers = { "content-type": "text/event-stream; charset=utf-8", "request-id": newId("req") };
  return new Response(body, { headers });
}

async function* events(
  opened: Message,
  outcome: Promise<Message | ApiError>,
  fault?: StreamFault,
): AsyncGenerator<StreamEvent> {
  if (fault === "error-first") return yield errorBody(ERROR_FAULTS.overloaded);
  yield { type: "message_start", message: opened };
  let message: Message | ApiError | undefined;
  while (!message) {
    yield { type: "ping" };
    message = await Promise.race([outcome, sleep(PING_MS, undefined, { ref: false })]);
  }
  if ("status" in message) return yield errorBody(message);

  const content = message.content.flatMap(blockEvents);
  yield* fault ? content.slice(0, -2) : content;
  while (fault === "stall-stream") yield await sleep(PING_MS, { type: "ping" as const }, { ref: false });
  if (fault === "cut-stream") throw connectionLost();
  if (fault === "stream-error") yield errorBody(ERROR_FAULTS.overloaded);
  if (fault) return;

  const { stop_reason, stop_sequence, stop_details, container } = message;
  const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = message.usage;
  const { output_tokens, output_tokens_details, server_tool_use } = message.usage;
  yield {
    type: "message_delta",
    delta: { stop_reason, stop_sequence, stop_details, container },
    usage: {
      input_tokens,
      cache_creation_input_tokens,
      cache_read_input_tokens,
      output_tokens,
      output_tokens_details,
      server_tool_use,
    },
  };
  yield { type: "message_stop" };
}

function blockEvents(block: ContentBlock, index: number): StreamEvent[] {
  const [start, deltas] = takeApart(block);
  return [
    { type: "content_block_start", index, content_block: start },
    ...deltas.map((delta) => ({ type: "content_block_delta" as const, index, delta })),
    { type: "content_block_stop", index },
  ];
}

function takeApart(block: ContentBlock): [start: ContentBlock, deltas: RawContentBlockDelta[]] {
  switch (block.type) {
    case "thinking":
      return [{ ...block, signature: "" }, [{ type: "signature_delta", signature: block.signature }]];
    case "text":
      return [{ ...block, text: "" }, pieces(block.text).map((text) => ({ type: "text_delta", text }))];
    case "tool_use":
    case "server_tool_use": {
      const json = pieces(JSON.stringify(block.input));
      return [{ ...block, input: {} }, json.map((partial_json) => ({ type: "input_json_delta", partial_json }))];
    }
    default:
      return [block, []];
  }
}

function pieces(text: string): string[] {
  return text.match(new RegExp(`.{1,${Math.ceil(text.length / DELTAS_PER_BLOCK)}}`, "gsu")) ?? [];
}
