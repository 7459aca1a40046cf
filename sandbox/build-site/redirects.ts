import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { escapeUTF8 } from "entities";
import { sitePath } from "../../core/editorial/format/link-targets.ts";

/** Pages heeds 2,000 rules, and an address takes two: with its last slash and without. */
const MAX_RULED = 1000;

async function writeForwardingPage(siteDir: string, from: string, to: string): Promise<void> {
  const file = join(siteDir, join("/", unescape(from)), from.endsWith("/") ? "index.html" : "");
  const url = escapeUTF8(to);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(
    file,
    `<!doctype html><meta charset="utf-8"><title>${url}</title><link rel="canonical" href="${url}">` +
      `<meta http-equiv="refresh" content="0; url=${url}"><a href="${url}">${url}</a>`,
  );
}

/**
 * Writes the `_redirects` that Pages reads. An address that it has no room for gets a page that forwards.
 * None takes the place of one of the site's `files`.
 */
export async function writeRedirects(
  siteDir: string,
  redirects: Record<string, string>,
  files: string[],
): Promise<void> {
  const served = new Set(files.map(sitePath));
  const moves = Object.entries(redirects)
    .filter(([from]) => !served.has(unescape(from)))
    // Pages would not serve a file such as `firm.php` as a page, so those get their rules first.
    .sort(([a], [b]) => Number(a.endsWith("/")) - Number(b.endsWith("/")));
  const rules = moves
    .slice(0, MAX_RULED)
    .flatMap(([from, to]) => [...new Set([from, from.replace(/\/$/, "")])].map((one) => `${one} ${to} 301\n`));
  if (rules.length > 0) await writeFile(join(siteDir, "_redirects"), rules.join(""));
  for (const [from, to] of moves.slice(MAX_RULED)) await writeForwardingPage(siteDir, from, to);
}
