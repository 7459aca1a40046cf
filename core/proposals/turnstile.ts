import { z } from "zod";
import type { Context } from "../base/context.ts";
import { logError } from "../base/log.ts";
import { SECOND } from "../base/time.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { PROPOSAL_FORM } from "./form.ts";

declare module "../base/ports.ts" {
  interface Config {
    /** Of the Turnstile widget that `proposals.turnstileSiteKey` names. */
    TURNSTILE_SECRET?: string;
  }
}

const SITEVERIFY = "https://challenges.cloudflare.com/turnstile/v0/siteverify";
const MAX_TOKEN = 2048;
/** The codes that say something about the token. Any other is our fault or Cloudflare's. */
const BAD_TOKEN = ["missing-input-response", "invalid-input-response", "timeout-or-duplicate"];

const verdict = z.object({
  success: z.boolean(),
  hostname: z.string().optional(),
  action: z.string().optional(),
  "error-codes": z.array(z.string()).default([]),
});

/** Whether the token was earned on this site's form. A check that could not run has not passed. */
export async function checkTurnstile(
  ctx: Context,
  token: string,
  remoteip?: string,
): Promise<"passed" | "failed" | "unavailable"> {
  if (token === "" || token.length > MAX_TOKEN) return "failed";
  try {
    const response = await ctx.ports.fetch(SITEVERIFY, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ secret: ctx.ports.config.TURNSTILE_SECRET, response: token, remoteip }),
      signal: AbortSignal.timeout(10 * SECOND),
    });
    const { success, hostname, action, "error-codes": codes } = verdict.parse(await response.json());
    if (!codes.every((code) => BAD_TOKEN.includes(code)))
      throw new Error(`${codes.join(", ")}. Check TURNSTILE_SECRET.`);
    const ours = hostname === new URL(await siteUrlOf(ctx)).hostname && action === PROPOSAL_FORM.action;
    return success && ours ? "passed" : "failed";
  } catch (error) {
    logError("turnstile", error, { owner: ctx.owner });
    return "unavailable";
  }
}
