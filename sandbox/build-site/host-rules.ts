import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Edition } from "../../site/src/edition-format.ts";
import { counterOf } from "../../site/src/visitors.ts";

const TURNSTILE = "https://challenges.cloudflare.com";

const originOf = (url: string | undefined) => (url?.startsWith("http") ? new URL(url).origin : undefined);

/** Allows the site's own files, and of other hosts only what the settings call for. */
function contentPolicy({ url, imagesUrl, logo, proposals, transparency, visitors }: Edition["site"]): string {
  const turnstile = proposals?.turnstileSiteKey && TURNSTILE;
  const counter = counterOf(visitors);
  const allowed = {
    "default-src": [],
    "style-src": ["'self'"],
    "font-src": ["'self'", "data:"],
    "img-src": ["'self'", originOf(imagesUrl), originOf(logo), "data:"],
    // Pagefind searches in WebAssembly.
    "script-src": ["'self'", "'wasm-unsafe-eval'", turnstile, counter?.script],
    "connect-src": ["'self'", originOf(transparency?.statusUrl), counter?.reportsTo],
    "frame-src": [turnstile],
    // The form is answered at the site's own address, which may not be the one that the reader came by.
    "form-action": ["'self'", originOf(proposals?.url), proposals && url],
    "base-uri": [],
    "frame-ancestors": [],
  };
  return Object.entries(allowed)
    .map(([name, sources]) => `${name} ${sources.filter(Boolean).join(" ") || "'none'"}`)
    .join("; ");
}

/** Writes the `_headers` that Pages reads. */
export async function writeHostRules(siteDir: string, { site }: Edition): Promise<void> {
  const headers = `/*
  Content-Security-Policy: ${contentPolicy(site)}
  X-Content-Type-Options: nosniff
  Referrer-Policy: strict-origin-when-cross-origin
  Permissions-Policy: camera=(), geolocation=(), microphone=()

/release.json
  Cache-Control: no-store
  X-Robots-Tag: noindex
`;
  await writeFile(join(siteDir, "_headers"), headers);
}
