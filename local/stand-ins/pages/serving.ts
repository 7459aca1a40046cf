import type { Asset, Site } from "./store.ts";
import { type Cache, type Handler, loadHandler } from "./wrangler-handler.ts";

let handler: Handler | undefined;
const rules = new WeakMap<Site, object>();

/** A cache at Cloudflare's edge. Pages notes each answer in it, and gives that again for an address that the site has lost. */
export function edgeCache(now: () => Date): Cache {
  const entries = new Map<string, { body: string; headers: Headers; at: number }>();
  return {
    async match(url) {
      const entry = entries.get(url);
      if (!entry) return undefined;
      const headers = new Headers(entry.headers);
      const age = Math.floor((now().getTime() - entry.at) / 1000);
      headers.set("age", String(age));
      const lifetime = Number(/s-maxage=(\d+)/.exec(headers.get("cache-control") ?? "")?.[1]);
      return age < lifetime ? new Response(entry.body, { headers }) : undefined;
    },
    async put(url, response) {
      entries.set(url, { body: await response.text(), headers: response.headers, at: now().getTime() });
    },
  };
}

/** Answers a visitor with Pages' own code. */
export async function serveSite(
  site: Site,
  request: Request,
  load: (hash: string) => Asset,
  cache: Cache,
): Promise<Response> {
  handler ??= loadHandler();
  const metadata = rules.get(site) ?? handler.rulesOf(site.headers, site.redirects);
  rules.set(site, metadata);
  const pending: Promise<unknown>[] = [];
  const response = await handler.answer({
    request,
    metadata,
    caches: { open: async () => cache },
    waitUntil: (work) => void pending.push(work),
    logError(error) {
      throw error;
    },
    findAssetEntryForPath: async (path) => site.manifest[path] ?? null,
    getAssetKey: (hash) => hash,
    negotiateContent: () => ({ encoding: null }),
    async fetchAsset(hash) {
      const { base64, contentType } = load(hash);
      const charset = contentType.startsWith("text/") ? "; charset=utf-8" : "";
      return { body: Buffer.from(base64, "base64"), contentType: contentType + charset };
    },
  });
  await Promise.all(pending);
  return response;
}
