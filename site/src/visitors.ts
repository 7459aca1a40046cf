import type { Visitors } from "../../core/base/settings/site.ts";

/** The script that counts visitors, and the origin that it reports to. */
export function counterOf({ plausible, cloudflare }: Visitors = {}): { script: string; reportsTo: string } | undefined {
  if (plausible) return { script: plausible, reportsTo: new URL(plausible).origin };
  if (cloudflare)
    return {
      script: "https://static.cloudflareinsights.com/beacon.min.js",
      reportsTo: "https://cloudflareinsights.com",
    };
}
