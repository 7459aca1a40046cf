export const LONGEST_WAIT_MS = 86_400_000;

/** How long the provider's headers ask a caller to wait, up to a day; undefined if they do not say. */
export function requestedWaitMs(headers: Record<string, unknown>): number | undefined {
  const wait = [Number(headers["retry-after-ms"]), Number(headers["retry-after"]) * 1000].find((ms) => ms > 0);
  return wait && Math.min(wait, LONGEST_WAIT_MS);
}
