import type { ContentBlock, Message, StopReason, Usage } from "@anthropic-ai/sdk/resources/messages";
import type { Reply, ReplyBlock } from "./answerer.ts";
import { newId } from "./errors.ts";
import { cutToTokens, tokensIn } from "./models.ts";
import { type Prompt, signThinking } from "./prompt.ts";
import type { ParsedRequest } from "./request-shape.ts";

const caller = { type: "direct" } as const;

/** A message as it stands when the prompt has been read and nothing is written yet. */
export function openMessage(model: string, usage: Usage): Message {
  const undecided = { stop_reason: null, stop_sequence: null, stop_details: null, container: null, diagnostics: null };
  return { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage, ...undecided };
}

/** Fills an opened message with the reply, as far as `max_tokens` and the offered server tools allow. */
export function completeMessage(opened: Message, reply: Reply, request: ParsedRequest, prompt: Prompt): Message {
  const written = reply.content.reduce((sum, block) => sum + sizeOf(block), 0);
  const wanted = Math.max(1, reply.outputTokens ?? written);
  const thinking = Math.min(Math.max(0, wanted - written), request.max_tokens);
  const isCut = wanted > request.max_tokens;
  const blocks = isCut ? cut(reply.content, request.max_tokens - thinking) : reply.content;

  const usual = blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const stopReason = (isCut ? "max_tokens" : (reply.stopReason ?? usual)) as StopReason;
  const signature = signThinking(prompt.digest, { paused: stopReason === "pause_turn" });

  const content = contentOf(blocks, request);
  const found = content.flatMap((block) =>
    block.type === "web_search_tool_result" && Array.isArray(block.content) ? [JSON.stringify(block.content)] : [],
  );
  return {
    ...opened,
    content: [{ type: "thinking", thinking: "", signature }, ...content],
    stop_reason: stopReason,
    stop_details:
      stopReason === "refusal" ? { type: "refusal", category: reply.category ?? null, explanation: null } : null,
    usage: {
      ...opened.usage,
      input_tokens: opened.usage.input_tokens + tokensIn(found.join("")),
      output_tokens: Math.min(wanted, request.max_tokens),
      output_tokens_details: { thinking_tokens: thinking },
      server_tool_use: found.length > 0 ? { web_search_requests: found.length, web_fetch_requests: 0 } : null,
    },
  };
}

function sizeOf(block: ReplyBlock): number {
  if (block.type === "text") return tokensIn(block.text);
  return tokensIn(block.type === "tool_use" ? block.name + JSON.stringify(block.input) : block.query);
}

/** A tool call that is cut short arrives without its input. */
function cut([block, ...rest]: ReplyBlock[], tokens: number): ReplyBlock[] {
  if (!block || tokens <= 0) return [];
  if (sizeOf(block) <= tokens) return [block, ...cut(rest, tokens - sizeOf(block))];
  if (block.type === "text") return [{ type: "text", text: cutToTokens(block.text, tokens) }];
  return block.type === "tool_use" ? [{ ...block, input: {} }] : [];
}

function contentOf(blocks: ReplyBlock[], { tools }: ParsedRequest): ContentBlock[] {
  const searchTool = tools.flatMap((tool) => ("input_schema" in tool ? [] : [tool]))[0];
  let searchesLeft = searchTool?.max_uses ?? Infinity;
  return blocks.flatMap((block): ContentBlock[] => {
    if (block.type === "text") return block.text ? [{ type: "text", text: block.text, citations: null }] : [];
    if (block.type === "web_search") return searchTool ? searchBlocks(block, searchesLeft-- > 0) : [];
    return [{ type: "tool_use", id: newId("toolu"), name: block.name, input: block.input, caller }];
  });
}

function searchBlocks(
  { query, results }: Extract<ReplyBlock, { type: "web_search" }>,
  allowed: boolean,
): ContentBlock[] {
  const id = newId("srvtoolu");
  const found = results.map(({ url, title }) => {
    const encrypted_content = Buffer.from(url + title).toString("base64");
    return { type: "web_search_result" as const, url, title, encrypted_content, page_age: null };
  });
  const refused = { type: "web_search_tool_result_error", error_code: "max_uses_exceeded" } as const;
  return [
    { type: "server_tool_use", id, name: "web_search", input: { query }, caller },
    { type: "web_search_tool_result", tool_use_id: id, content: allowed ? found : refused, caller },
  ];
}
