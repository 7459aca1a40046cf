/** The models on offer, each with the shortest prefix that it caches. The figures for 5.2, 5.5 and 5.6 are assumed. */
export const MIN_CACHED_TOKENS: ReadonlyMap<string, number> = new Map([
  ["claude-opus-5-6", 1024],
  ["claude-opus-5-5", 1024],
  ["claude-opus-5", 512],
  ["claude-sonnet-5-6", 1024],
  ["claude-sonnet-5-5", 1024],
  ["claude-sonnet-5", 1024],
  ["claude-haiku-5-5", 4096],
  ["claude-fable-5-2", 512],
  ["claude-fable-5-1", 512],
]);

export const CONTEXT_TOKENS = 1_000_000;
export const MAX_OUTPUT_TOKENS = 128_000;

/** Whoever models what Claude would cost sets a closer figure. */
export const tokenizer = { bytesPerToken: 3 };

/** A text's size in tokens. The real tokenizer is not public, so this goes by bytes. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / tokenizer.bytesPerToken);
}

/** The beginning of a text that fits into so many tokens, in whole characters. */
export function cutToTokens(text: string, tokens: number): string {
  return text.slice(
    0,
    new TextEncoder().encodeInto(text, new Uint8Array(Math.floor(tokens * tokenizer.bytesPerToken))).read,
  );
}
