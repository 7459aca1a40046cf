import type { MessageStreamEvent } from "@anthropic-ai/sdk/resources/messages";
import type { Context } from "../../core/base/context.ts";
import { type Refusal, refused } from "../../core/base/refusal.ts";
import { takeTurn } from "../../core/runs/gateway/model-turn.ts";

/** Keeps the connection from being closed as idle, and shows when the sandbox has gone. */
const PING_MS = 1000;

/** The gateway's own "no", in the provider's shape. */
export function refuse({ code, message }: Refusal): Response {
  const error = { type: "permission_error", message, details: { error_code: code } };
  return Response.json({ type: "error", error }, { status: 403, headers: { "x-should-retry": "false" } });
}

/**
 * Answers one turn as the provider's server-sent events, but with the whole message in the first that is not a ping.
 * That is sent once the call is settled, so that the next sees the real cost.
 */
export function streamTurn(
  ctx: Context,
  body: unknown,
  execution: Pick<ExecutionContext, "waitUntil">,
): Promise<Response> {
  const response = Promise.withResolvers<Response>();
  const gone = new AbortController();
  let events: ReadableStreamDefaultController<Uint8Array>;
  let pinging: ReturnType<typeof setInterval> | undefined;
  const stream = new ReadableStream<Uint8Array>({
    start: (controller) => void (events = controller),
    cancel: () => gone.abort(),
  });

  function send(type: string, data: unknown = { type }): void {
    if (!gone.signal.aborted) events.enqueue(Buffer.from(`event: ${type}\ndata: ${JSON.stringify(data)}\n\n`));
  }

  function onEvent({ type }: MessageStreamEvent): void {
    if (type !== "message_start") return;
    response.resolve(new Response(stream, { headers: { "content-type": "text/event-stream" } }));
    pinging ??= setInterval(() => send("ping"), PING_MS);
  }

  async function relay(): Promise<void> {
    const turn = await takeTurn(ctx, body, { signal: gone.signal, onEvent });
    if (refused(turn)) return response.resolve(refuse(turn));
    if ("message" in turn) {
      send("message_start", { type: "message_start", message: turn.message });
      return send("message_stop");
    }
    const { status = 502, headers, body: error } = turn.failure;
    send("error", error);
    response.resolve(Response.json(error, { status, headers }));
  }

  function end(): void {
    clearInterval(pinging);
    if (!gone.signal.aborted) events.close();
  }

  execution.waitUntil(relay().catch(response.reject).finally(end));
  return response.promise;
}
