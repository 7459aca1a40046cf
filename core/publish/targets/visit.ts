import type { Release } from "../../../d1/schema/publish.ts";
import type { Context } from "../../base/context.ts";
import { SECOND } from "../../base/time.ts";

/** Fetches a page as a reader would. The release's id in the address gets past most caches. */
export function visit(ctx: Context, url: string, release: Release): Promise<Response> {
  return ctx.ports.fetch(`${url}?release=${release.id}`, { signal: AbortSignal.timeout(20 * SECOND) });
}

/** Whether the `release.json` in this folder of the site names the release. */
export async function namesRelease(ctx: Context, folderUrl: string, release: Release): Promise<boolean> {
  const response = await visit(ctx, `${folderUrl}/release.json`, release);
  return (await response.json<{ release?: string }>()).release === release.id;
}
