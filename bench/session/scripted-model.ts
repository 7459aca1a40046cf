import type { Message, MessageCreateParams, Usage } from "@anthropic-ai/sdk/resources/messages";
import { newId } from "../../local/stand-ins/anthropic/errors.ts";
import { streamResponse } from "../../local/stand-ins/anthropic/event-stream.ts";
import { openMessage } from "../../local/stand-ins/anthropic/message.ts";

const TOOL_CALLS = 20;
export const TOOL = "learning_find";
/** What each call of the tool finds: 2 kB. */
export const LESSON = "A sample lesson about sources. ".repeat(64);

const USAGE = { input_tokens: 1000, output_tokens: 20 } as Usage;

function answersIn({ messages }: MessageCreateParams): number {
  return messages
    .flatMap(({ content }) => (typeof content === "string" ? [] : content))
    .filter((block) => block.type === "tool_result" && JSON.stringify(block.content).includes(LESSON)).length;
}

function calling(name: string, input: object): Pick<Message, "content" | "stop_reason"> {
  const call = { type: "tool_use", id: newId("toolu"), name, input, caller: { type: "direct" } } as const;
  return { content: [call], stop_reason: "tool_use" };
}

/**
 * Calls the tool until it has been answered 20 times, then ends: through `finish` where that is offered.
 * It answers at once and, unlike the stand-in, takes any client's request.
 */
export function scriptedModel(onEnd: () => void): (request: Request) => Promise<Response> {
  function reply(request: MessageCreateParams): Pick<Message, "content" | "stop_reason"> {
    const tools = (request.tools ?? []).flatMap((tool) => ("name" in tool ? [tool.name] : []));
    const tool = tools.find((name) => name.endsWith(TOOL));
    if (!tool) throw new Error(`a request does not offer ${TOOL}`);
    if (answersIn(request) < TOOL_CALLS) return calling(tool, { query: "sources" });
    onEnd();
    if (tools.includes("finish")) return calling("finish", { outcome: "done", summary: "Done." });
    return { content: [{ type: "text", text: "Done.", citations: null }], stop_reason: "end_turn" };
  }

  return async (http) => {
    if (new URL(http.url).pathname !== "/v1/messages") return new Response(null, { status: 404 });
    const request = await http.json<MessageCreateParams>();
    const opened = openMessage(request.model, USAGE);
    return streamResponse(opened, Promise.resolve({ ...opened, ...reply(request) }));
  };
}
