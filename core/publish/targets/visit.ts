import type { Release } from "../../../d1/schema/publish.ts";
import type { Context } from "../../base/context.ts";
import { SECOND } from "../../base/time.ts";

/** Fetches an address as a reader would, with all that a cache may hold for it. */
export function visit(ctx: Context, url: string, release: Release): Promise<Response> {
  const headers = { "user-agent": `Nightdesk (release ${release.id})` };
  return ctx.ports.fetch(url, { headers, signal: AbortSignal.timeout(20 * SECOND) });
}

/** Fetches what the host has now. The release's id in the address gets past most caches. */
export function visitAfresh(ctx: Context, url: string, release: Release): Promise<Response> {
  return visit(ctx, `${url}?release=${release.id}`, release);
}

/** Whether the `release.json` in this folder of the site names the release. */
export async function namesRelease(ctx: Context, folderUrl: string, release: Release): Promise<boolean> {
  const response = await visitAfresh(ctx, `${folderUrl}/release.json`, release);
  return (await response.json<{ release?: string }>()).release === release.id;
}
