import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { escapeUTF8 } from "entities";
import { sitePath } from "../../core/editorial/format/link-targets.ts";
import type { Edition } from "../../site/src/edition-format.ts";

/** Pages heeds 2,000 rules, and an address takes two: with its last slash and without. */
const MAX_RULED = 1000;

/** Each former address of an article or a profile, with the present one. None takes the place of a file of the site. */
function movesOf(
  { redirects, profiles }: Pick<Edition, "redirects" | "profiles">,
  files: string[],
): [string, string][] {
  const served = new Set(files.map(sitePath));
  const moves = new Map(Object.entries(redirects));
  for (const { path, formerPaths } of profiles)
    for (const former of formerPaths) if (!served.has(unescape(former)) && !moves.has(former)) moves.set(former, path);
  return [...moves];
}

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

/** Writes the `_redirects` that Pages reads. An address that it has no room for gets a page that forwards. */
export async function writeRedirects(
  siteDir: string,
  edition: Pick<Edition, "redirects" | "profiles">,
  files: string[],
): Promise<void> {
  // Pages would not serve a file such as `firm.php` as a page, so those get their rules first.
  const moves = movesOf(edition, files).sort(([a], [b]) => Number(a.endsWith("/")) - Number(b.endsWith("/")));
  const rules = moves
    .slice(0, MAX_RULED)
    .flatMap(([from, to]) => [...new Set([from, from.replace(/\/$/, "")])].map((one) => `${one} ${to} 301\n`));
  if (rules.length > 0) await writeFile(join(siteDir, "_redirects"), rules.join(""));
  for (const [from, to] of moves.slice(MAX_RULED)) await writeForwardingPage(siteDir, from, to);
}
