import { hash } from "node:crypto";
import { tokensIn } from "./models.ts";
import { type Block, type CacheControl, type ParsedRequest, withInnerBlocks } from "./request-shape.ts";

const IMAGE_TOKENS = 1600;
const PDF_BASE64_PER_TOKEN = 20;

/** The prompt from its start to the end of one tool or block. */
export type Prefix = { digest: string; tokens: number };
type Breakpoint = Prefix & { position: number; ttl: "5m" | "1h" };

/** A request as the model reads it: tools, then system, then messages. */
export type Prompt = Prefix & {
  prefixes: Prefix[];
  breakpoints: Breakpoint[];
  /** Each thinking block, with the digest of all that precedes it. */
  thoughts: { path: string; signature: string; after: string }[];
};

export function readPrompt(request: ParsedRequest): Prompt {
  const format = request.output_config?.format;
  const tokens = format ? tokensIn(JSON.stringify(format)) : 0;
  const prompt: Prompt = { digest: "", tokens, prefixes: [], breakpoints: [], thoughts: [] };

  function append(role: string, part: object, size: number): void {
    prompt.digest = hash("sha256", prompt.digest + role + JSON.stringify(part, withoutAnnotations));
    prompt.tokens += size;
    prompt.prefixes.push({ digest: prompt.digest, tokens: prompt.tokens });
  }

  function mark(control: CacheControl | null | undefined): void {
    const { digest, tokens, prefixes } = prompt;
    if (control) prompt.breakpoints.push({ digest, tokens, position: prefixes.length, ttl: control.ttl ?? "5m" });
  }

  function appendBlock(role: string, block: Block, path: string): void {
    if (block.type === "thinking") prompt.thoughts.push({ path, signature: block.signature, after: prompt.digest });
    append(role, block, blockTokens(block));
    for (const part of withInnerBlocks(block)) if ("cache_control" in part) mark(part.cache_control);
  }

  for (const tool of request.tools) {
    append("tool", tool, tokensIn(JSON.stringify(tool, withoutAnnotations)));
    mark(tool.cache_control);
  }
  request.system.forEach((block, index) => appendBlock("system", block, `system.${index}`));
  request.messages.forEach(({ role, content }, turn) => {
    content.forEach((block, index) => appendBlock(role, block, `messages.${turn}.content.${index}`));
  });
  mark(request.cache_control);
  return prompt;
}

/** Binds a thinking block to what came before it. It also records a paused turn, which alone may end a request. */
export function signThinking(after: string, { paused }: { paused: boolean }): string {
  return hash("sha256", `${after} ${paused}`, "base64");
}

function withoutAnnotations(key: string, value: unknown): unknown {
  return key === "cache_control" || key === "caller" || (key === "citations" && value === null) ? undefined : value;
}

function blockTokens(block: Block): number {
  if (block.type === "text") return tokensIn(block.text);
  if (block.type === "thinking") return tokensIn(block.thinking);
  if (block.type === "image") return IMAGE_TOKENS;
  if (block.type === "document" && block.source.type === "base64") {
    return IMAGE_TOKENS + Math.ceil(block.source.data.length / PDF_BASE64_PER_TOKEN);
  }
  if (block.type === "tool_result") {
    return (block.content ?? []).reduce((sum, inner) => sum + blockTokens(inner), tokensIn(block.tool_use_id));
  }
  return tokensIn(JSON.stringify(block, withoutAnnotations));
}
