import type { Context } from "../base/context.ts";
import { recentTraffic, topOf } from "./readers.ts";

/** The https addresses from which visitors came in the last 30 days. A visitor's browser names them, so they prove nothing. */
export async function recentReferrers(ctx: Context): Promise<string[]> {
  // Plausible stores a referrer without its scheme.
  const addresses = topOf(await recentTraffic(ctx), "referrers").map(({ name }) => URL.parse(`https://${name}`));
  return [...new Set(addresses.flatMap((url) => (url?.hostname.includes(".") ? [url.href] : [])))];
}
