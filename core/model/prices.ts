import type { MessageCreateParamsBase, Usage } from "@anthropic-ai/sdk/resources/messages";
import type { Price } from "../base/settings/money.ts";
import type { Settings } from "../base/settings/settings.ts";

const MILLION = 1_000_000;
/** The provider adds a prompt of its own for tools and structured output. */
const HIDDEN_TOKENS = 2000;
const SEARCH_PROMPT_TOKENS = 4000;
/** More than the largest image counts as, whatever its bytes. */
const IMAGE_TOKENS = 6000;
/** A PDF is sent one page at a time, and this is several times what a dense page counts as. */
const PAGE_TOKENS = 30_000;
/** Of the price of tokens, what they cost in a batch. */
export const BATCH_SHARE = 0.5;

/** Money is counted in whole millionths of the owner's currency. */
export function toMicro(amount: number): number {
  return Math.round(amount * MILLION);
}

export function fromMicro(micro: number): number {
  return micro / MILLION;
}

export function dollarsToMicro(settings: Settings, dollars: number): number {
  return Math.ceil(dollars * settings.money.perDollar * MILLION);
}

export function priceOf(settings: Settings, model: string): Price | undefined {
  return Object.hasOwn(settings.prices, model) ? settings.prices[model] : undefined;
}

const ratesFor = (price: Price, promptTokens: number) =>
  price.long && promptTokens > price.long.above ? price.long : price;

export function promptTokensOf(usage: Usage): number {
  return usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
}

/** What a call cost, by the usage that the provider reported. */
export function costOf(settings: Settings, price: Price, usage: Usage): number {
  const rates = ratesFor(price, promptTokensOf(usage));
  const tokens =
    usage.input_tokens * rates.input +
    (usage.cache_creation_input_tokens ?? 0) * rates.cacheWrite +
    (usage.cache_read_input_tokens ?? 0) * rates.cacheRead +
    usage.output_tokens * rates.output;
  const share = usage.service_tier === "batch" ? BATCH_SHARE : 1;
  return dollarsToMicro(
    settings,
    (tokens * share) / MILLION + (usage.server_tool_use?.web_search_requests ?? 0) * settings.search.dollarsPerUse,
  );
}

/** No text has more tokens than bytes. Only our own asks can hold images or PDFs; the gateway lets none through. */
function mostPromptTokens(request: MessageCreateParamsBase): number {
  const blocks = request.messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const images = blocks.filter((block) => block.type === "image");
  const pages = blocks.filter((block) => block.type === "document" && block.source.type === "base64");
  const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
  return (
    bytesOf(request) -
    bytesOf([...images, ...pages]) +
    images.length * IMAGE_TOKENS +
    pages.length * PAGE_TOKENS +
    HIDDEN_TOKENS
  );
}

/** The most that a call can cost: nothing read from the cache, every token of output used, every search made. */
export function worstCaseOf(settings: Settings, price: Price, request: MessageCreateParamsBase): number {
  const searches = (request.tools ?? []).reduce(
    (sum, tool) => sum + ("max_uses" in tool ? (tool.max_uses ?? 0) : 0),
    0,
  );
  const prompt = mostPromptTokens(request) + (searches > 0 ? SEARCH_PROMPT_TOKENS : 0);
  // After each search the model reads the prompt again, with all results so far.
  const input = (searches + 1) * prompt + ((searches * (searches + 1)) / 2) * settings.search.tokensPerUse;
  const rates = ratesFor(price, input);
  const tokens = input * Math.max(rates.input, rates.cacheWrite) + request.max_tokens * rates.output;
  return dollarsToMicro(settings, tokens / MILLION + searches * settings.search.dollarsPerUse);
}
