import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { escapeUTF8 } from "entities";
import { type Addressing, slugIn } from "../../core/base/addresses.ts";
import { sitePath } from "../../core/editorial/format/link-targets.ts";
import { MAX_RULES, REMOVED_PATH, SEARCH_FOLDER, SPARE_RULES, searchFolder } from "../../core/publish/host-limits.ts";
import { patternMoves } from "./addresses.ts";

/** An address takes two rules: with its last slash and without. */
const MAX_RULED = (MAX_RULES - SPARE_RULES) / 2;
/** Pages heeds 100 more that have a placeholder, of which the search takes two. */
const MAX_PATTERNS = 49;

/** The moves of whole patterns that one rule can make. Pages heeds a rule before a file, so it must match none. */
function ruledPatterns(site: Addressing, served: Set<string>): [string, string][] {
  const moves = patternMoves(site);
  const isClear = ([from]: [string, string]) => {
    const matching = new RegExp(`^${from.replace(":slug/", "[^/]+/?")}$`);
    return moves.filter(([other]) => other === from).length === 1 && !served.values().some((one) => matching.test(one));
  };
  return moves.filter(isClear).slice(0, MAX_PATTERNS);
}

/** Lets the present index through, and keeps Pages from serving the earlier ones from its cache. */
function searchRules(folder: string): string[] {
  return [`${folder}* ${folder}:splat 200\n`, `${SEARCH_FOLDER}* ${REMOVED_PATH} 302\n`];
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

/**
 * Writes the `_redirects` that Pages reads. An address that it has no room for gets a page that forwards.
 * None takes the place of one of the site's `files`.
 */
export async function writeRedirects(
  siteDir: string,
  redirects: Record<string, string>,
  files: string[],
  { site = {}, lastTakedown }: { site?: Addressing; lastTakedown?: string } = {},
): Promise<void> {
  const served = new Set(files.map(sitePath));
  const patterns = ruledPatterns(site, served);
  const isRuled = (from: string, to: string) =>
    patterns.some(([former, now]) => slugIn(former, from) && slugIn(former, from) === slugIn(now, to));
  const moves = Object.entries(redirects)
    .filter(([from, to]) => !served.has(unescape(from)) && !isRuled(from, to))
    // Pages would not serve a file such as `firm.php` as a page, so those get their rules first.
    .sort(([a], [b]) => Number(a.endsWith("/")) - Number(b.endsWith("/")));
  const rules = [...moves.slice(0, MAX_RULED), ...patterns].flatMap(([from, to]) =>
    [...new Set([from, from.replace(/\/$/, "")])].map((one) => `${one} ${to} 301\n`),
  );
  if (lastTakedown) rules.push(...searchRules(searchFolder(lastTakedown)));
  if (rules.length > 0) await writeFile(join(siteDir, "_redirects"), rules.join(""));
  for (const [from, to] of moves.slice(MAX_RULED)) await writeForwardingPage(siteDir, from, to);
}
