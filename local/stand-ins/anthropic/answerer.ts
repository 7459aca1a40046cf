import type { MessageCreateParams, RefusalStopDetails } from "@anthropic-ai/sdk/resources/messages";

export type ReplyBlock =
  | { type: "text"; text: string }
  | { type: "tool_use"; name: string; input: unknown }
  | { type: "web_search"; query: string; results: { url: string; title: string }[] };

/** What a model says in one turn. The stand-in adds the ids, the thinking block and the usage. */
export type Reply = {
  content: ReplyBlock[];
  /** By default `tool_use` when the reply calls a tool, and otherwise `end_turn`. */
  stopReason?: string;
  /** The category of a `refusal`. */
  category?: RefusalStopDetails["category"];
  /** By default the size of the content. More than that stands for thinking. */
  outputTokens?: number;
};

/** Whatever takes the model's place behind the stand-in. It sees only requests that the real API would accept. */
export type Answerer = (request: MessageCreateParams) => Reply | Promise<Reply>;
