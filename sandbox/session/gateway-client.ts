import type { Message } from "@anthropic-ai/sdk/resources/messages";
import { messageOf } from "../../core/base/refusal.ts";
import { PATIENCE, retryDelay } from "../../core/base/retry.ts";
import { requestedWaitMs } from "../../core/model/retry-after.ts";
import { type Fault, failedCall } from "../../core/runs/session/endings.ts";
import type { Called, Gateway } from "../../core/runs/session/tool-loop.ts";
import type { ToolAnswer } from "../../core/runs/session-job.ts";
import type { Post, Reply } from "./post.ts";

type Tried<Answer> = { answer: Answer } | { fault: Fault };

/** The session's two routes through the gateway. */
export function connectGateway(post: Post, sleep: (ms: number) => Promise<unknown>): Gateway {
  async function persist<Answer>(
    route: "MODEL" | "TOOL",
    send: () => Promise<Reply>,
    read: (text: string) => Tried<Answer>,
  ): Promise<Called<Answer>> {
    for (let attempt = 1; ; attempt++) {
      const tried = await send()
        .then((reply) => (reply.status === 200 ? read(reply.text) : { fault: faultIn(reply) }))
        .catch((error: unknown): Tried<Answer> => ({ fault: { message: messageOf(error) } }));
      if ("answer" in tried) return tried;
      const failure = failedCall(route, tried.fault);
      const { headers = {} } = tried.fault;
      const retryAfterMs = requestedWaitMs(headers);
      const wait = retryDelay(PATIENCE.call, {
        failures: attempt,
        key: String(process.pid + Date.now()),
        retryAfterMs,
      });
      const repeats = failure.transient && headers["x-should-retry"] !== "false";
      if (!repeats || wait === undefined) return { failure: { ...failure, retryAfterMs } };
      await sleep(wait);
    }
  }

  return {
    askModel: (conversation) => persist("MODEL", () => post("/model/v1/messages", conversation), turnIn),
    callTool: ({ id, name, input }) =>
      persist<ToolAnswer>(
        "TOOL",
        () => post(`/tools/${encodeURIComponent(name)}`, { id, input }),
        (text) => ({ answer: JSON.parse(text) }),
      ),
  };
}

/** The gateway sends pings, and then either the whole message or an error. */
function turnIn(events: string): Tried<Message> {
  const [, type, data = ""] = /event: (message_start|error)\ndata: ([^\n]+)\n/.exec(events) ?? [];
  if (type === "message_start") return { answer: JSON.parse(data).message };
  return { fault: errorIn(type ? data : "The model's reply broke off.") };
}

function faultIn({ status, headers, text }: Reply): Fault {
  return { ...errorIn(text), status, headers };
}

/** Whatever lies between the sandbox and the gateway may answer in plain text. */
function errorIn(text: string): Fault {
  try {
    const { type, message = text, details } = JSON.parse(text).error;
    return { type, message, code: details?.error_code };
  } catch {
    return { message: text };
  }
}
