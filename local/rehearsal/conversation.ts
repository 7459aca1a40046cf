import type { ContentBlockParam, MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import type { Reply } from "../stand-ins/anthropic/answerer.ts";

/** How the rehearsal plays one kind of request. It knows nothing but the request. */
export interface Role {
  plays(request: MessageCreateParams): boolean;
  answer(request: MessageCreateParams): Reply | Promise<Reply>;
}

interface Call<Output = unknown> {
  input: Record<string, unknown>;
  /** Undefined if the tool refused. */
  output?: Output;
}

const blocksOf = (content: string | ContentBlockParam[]): ContentBlockParam[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

export function textOf(content: string | ContentBlockParam[] | undefined): string {
  return blocksOf(content ?? [])
    .map((block) => (block.type === "text" ? block.text : ""))
    .join("\n");
}

export function offers(request: MessageCreateParams, tool: string): boolean {
  return request.tools?.some((one) => "name" in one && one.name === tool) ?? false;
}

/** The work in a session's first message, where that is JSON. */
export function workOf<Work>(request: MessageCreateParams): Work | undefined {
  const json = /<work>\n(\{[\s\S]*\})\n<\/work>/.exec(openingOf(request))?.[1];
  return json === undefined ? undefined : JSON.parse(json);
}

/** The calls of these tools so far, with their answers. */
export function callsOf<Output>(request: MessageCreateParams, ...tools: string[]): Call<Output>[] {
  const blocks = request.messages.flatMap(({ content }) => blocksOf(content));
  return blocks.flatMap((use) => {
    if (use.type !== "tool_use" || !tools.includes(use.name)) return [];
    const result = blocks.find((block) => block.type === "tool_result" && block.tool_use_id === use.id);
    const answered = result?.type === "tool_result" && !result.is_error;
    return {
      input: use.input as Call["input"],
      output: answered ? JSON.parse(textOf(result.content as string)) : undefined,
    };
  });
}

/** The fields of the JSON that a request asks for. */
export function fieldsAsked(request: MessageCreateParams): string[] {
  return Object.keys(request.output_config?.format?.schema.properties ?? {});
}

export function openingOf(request: MessageCreateParams): string {
  return textOf(request.messages[0]?.content);
}

export function saying(text: string): Reply {
  return { content: [{ type: "text", text }] };
}

export function answering(answer: object): Reply {
  return saying(JSON.stringify(answer));
}

export function calling(...calls: [name: string, input: unknown][]): Reply {
  return { content: calls.map(([name, input]) => ({ type: "tool_use", name, input })) };
}

export function finishing(outcome: "done" | "nothing_to_do" | "failed", summary: string): Reply {
  return calling(["finish", { outcome, summary }]);
}

/** How a researcher ends, once it has called the tool that takes its notes. */
export function finishingAfter(notes: Call): Reply {
  return notes.output ? finishing("done", "Handed in the notes.") : finishing("failed", "The notes were refused.");
}
