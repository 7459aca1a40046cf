import { createHmac } from "node:crypto";
import { signedFilePath, signingKey } from "../../r2-assets/signed-urls.ts";
import type { Context } from "./context.ts";
import type { Config } from "./ports.ts";

export function hmacOf(key: string | Uint8Array, text: string): string {
  return createHmac("sha256", key).update(text).digest("hex");
}

/** Under the deployment's key. The text names its use and its owner, so that no signature serves for another. */
export function signatureOf(config: Config, text: string): string {
  return hmacOf(signingKey(config.SIGNING_KEY), text);
}

/** A path on the Worker that serves one of the owner's files for five minutes. */
export function signedPathOf(ctx: Context, key: string): Promise<string> {
  return signedFilePath(ctx.ports.config.SIGNING_KEY, ctx.owner, key, ctx.now());
}

/** The same as a whole address. */
export async function signedUrlOf(ctx: Context, key: string): Promise<string> {
  return (ctx.ports.config.PUBLIC_URL ?? "") + (await signedPathOf(ctx, key));
}
