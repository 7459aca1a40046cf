import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { escapeUTF8 } from "entities";
import { type Addressing, slugIn } from "../../core/base/addresses.ts";
import { sitePath } from "../../core/editorial/format/link-targets.ts";
import { MAX_RULES, REMOVED_PATH, SEARCH_FOLDER, SPARE_RULES, searchFolder } from "../../core/publish/host-limits.ts";
import { patternMoves } from "./addresses.ts";

/** They come before a shape that ends in `.html`, which would take `index` for a name. */
const INDEX_RULES = ["/index.html / 301\n", "/*/index.html /:splat/ 301\n"];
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

/** `/2020/03/sample.html` has the shape `/:a/:b/:c.html`. Only for an address that leads to itself with a slash. */
function shapeOf(from: string, to: string): string | undefined {
  const [, stem = "", ending = ""] = /^(.*?)(\.html?|\.php|\.aspx?)?$/.exec(from) ?? [];
  if (`${unescape(stem)}/` !== to) return undefined;
  const parts = stem.split("/").slice(1);
  if (ending) return parts.map((_, n) => `/:p${n}`).join("") + ending;
  // Without an ending, only its first folder tells it from a file of the site.
  const [folder = "", ...rest] = parts;
  return rest.length > 0 && /^[\w-]+$/.test(folder) ? `/${folder}${rest.map((_, n) => `/:p${n}`).join("")}` : undefined;
}

/** The shapes that one rule can redirect, which is how thousands of an imported blog's addresses fit. */
function ruledShapes(redirects: Record<string, string>, served: Set<string>, room: number): Set<string> {
  const shapes = new Set(Object.entries(redirects).flatMap(([from, to]) => shapeOf(from, to) ?? []));
  const addresses = [...served, ...Object.keys(redirects).filter((from) => !shapeOf(from, redirects[from] ?? ""))];
  const isClear = (shape: string) => {
    const matching = new RegExp(`^${shape.replace(".", "\\.").replace(/:p\d+/g, "[^/]+")}$`);
    return !addresses.some((one) => one !== "/404.html" && matching.test(one));
  };
  return new Set(shapes.values().filter(isClear).take(room));
}

/** Lets the present index through, and keeps Pages from serving the earlier ones from its cache. */
function searchRules(folder: string): string[] {
  return [`${folder}* ${folder}:splat 200\n`, `${SEARCH_FOLDER}* ${REMOVED_PATH} 302\n`];
}

async function writeForwardingPage(siteDir: string, from: string, to: string): Promise<void> {
  // Pages serves `/sample` from `sample.html`.
  const ending = from.endsWith("/") ? "index.html" : /\.\w+$/.test(from) ? "" : ".html";
  const file = join(siteDir, join("/", unescape(from) + ending));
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
  const shapes = ruledShapes(redirects, served, Math.max(0, 2 * (MAX_PATTERNS - patterns.length) - INDEX_RULES.length));
  const isRuled = (from: string, to: string) =>
    shapes.has(shapeOf(from, to) ?? "") ||
    patterns.some(([former, now]) => slugIn(former, from) && slugIn(former, from) === slugIn(now, to));
  const moves = Object.entries(redirects)
    .filter(([from, to]) => !served.has(unescape(from)) && !isRuled(from, to))
    // Pages would not serve a file such as `firm.php` as a page, so those get their rules first.
    .sort(([a], [b]) => Number(a.endsWith("/")) - Number(b.endsWith("/")));
  let room = MAX_RULES - SPARE_RULES;
  // An address with a last slash takes two rules: with it and without.
  const { ruled = [], forwarded = [] } = Object.groupBy(moves, ([from]) => {
    room -= from.endsWith("/") ? 2 : 1;
    return room >= 0 ? "ruled" : "forwarded";
  });
  const rules = [...ruled, ...patterns].flatMap(([from, to]) =>
    [...new Set([from, from.replace(/\/$/, "")])].map((one) => `${one} ${encodeURI(to)} 301\n`),
  );
  if (shapes.values().some((shape) => shape.endsWith(".html"))) rules.push(...INDEX_RULES);
  rules.push(...[...shapes].map((shape) => `${shape} ${shape.replace(/\.\w+$/, "")}/ 301\n`));
  if (lastTakedown) rules.push(...searchRules(searchFolder(lastTakedown)));
  if (rules.length > 0) await writeFile(join(siteDir, "_redirects"), rules.join(""));
  for (const [from, to] of forwarded) await writeForwardingPage(siteDir, from, to);
}
