import { z } from "zod";
import type { Context } from "../../base/context.ts";
import { checked } from "../../base/input-faults.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { secretJson } from "../../base/shapes.ts";

declare module "../../base/ports.ts" {
  interface Config {
    /** JSON: each owner's sites and keys. A secret and not a setting, so that no owner can name another's site. */
    TRAFFIC_ACCOUNTS?: string;
  }
}

const plausible = z.strictObject({
  site: z.string().min(1),
  apiKey: z.string().min(1),
  server: z.url({ protocol: /^https$/ }).default("https://plausible.io"),
});
const searchConsole = z.strictObject({
  property: z.string().min(1),
  clientEmail: z.email(),
  privateKey: z.string().min(1),
});
const cloudflare = z.strictObject({
  accountId: z.string().min(1),
  siteTag: z.string().min(1),
  apiToken: z.string().min(1),
});
const account = z
  .strictObject({ plausible, cloudflare, searchConsole })
  .partial()
  .refine(
    (own) => !(own.plausible && own.cloudflare),
    "give either plausible or cloudflare, or visitors would count twice",
  );

export type PlausibleAccount = z.output<typeof plausible>;
export type CloudflareAccount = z.output<typeof cloudflare>;
export type SearchConsoleAccount = z.output<typeof searchConsole>;

/** This owner's entry. A fault in another's does not touch it, and is not shown to it. */
export function trafficAccountOf({ owner, ports }: Context): z.output<typeof account> | Refusal {
  const own = z.record(z.string(), z.unknown()).transform((all) => (Object.hasOwn(all, owner) ? all[owner] : {}));
  const data = checked(secretJson.pipe(own).pipe(account), ports.config.TRAFFIC_ACCOUNTS || "{}");
  return refused(data) ? refusal("BAD_SECRET", `The secret TRAFFIC_ACCOUNTS is faulty: ${data.message}`) : data;
}
