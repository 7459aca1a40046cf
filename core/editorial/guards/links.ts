import type { Root } from "mdast";
import { type LinkUse, linksOf, sitePath, targetOf } from "../format/link-targets.ts";
import { applyEdits, type Edit, lineOf, nodesOf, parseBody, spanOf, wordingOf } from "../format/syntax-tree.ts";
import { excerpt, type Finding, findingsOf } from "./finding.ts";

/** What the server knows about the site. Without `livePaths`, no link is judged live or dead. */
export interface Inventory {
  livePaths?: ReadonlySet<string>;
  siteUrl?: string;
}

const finding = findingsOf("links");

/** Links and images that are unsafe or lead nowhere. */
export function linkFindings(tree: Root, { livePaths, siteUrl }: Inventory): Finding[] {
  return linksOf(tree, siteUrl).flatMap((use) => linkFinding(use, livePaths) ?? []);
}

function linkFinding({ node, url, image, target }: LinkUse, livePaths?: ReadonlySet<string>): Finding | undefined {
  const refuse = (code: string, why: string) => finding(code, lineOf(node), `${excerpt(url)} ${why}`);
  if (target.kind === "script") return refuse("SCRIPT_URL", "is a script or data address; remove it");
  if (target.kind === "unsupported") return refuse("UNSUPPORTED_URL", "is no plain http, https or mailto address");
  if (target.kind === "relative") return refuse("RELATIVE_LINK", "is relative; start it with / or https://");
  if (target.kind === "external" && image) return refuse("FOREIGN_IMAGE", "is an image on another site; remove it");
  if (target.kind === "internal" && livePaths && !livePaths.has(target.path)) {
    return refuse("DEAD_LINK", "is not live on this site; link to something published");
  }
  if (!image && wordingOf(node).trim() === "") return refuse("EMPTY_LINK", "has no link text; give it some");
}

/** The paths on the own site that a body links to or shows, each once, as the inventory spells them. */
export function internalTargets(body: string, siteUrl: string): string[] {
  const links = linksOf(parseBody(body), siteUrl);
  return [...new Set(links.flatMap(({ target }) => (target.kind === "internal" ? [target.path] : [])))];
}

/** The http, https and mailto addresses elsewhere that a body points to, each once. */
export function externalTargets(body: string, siteUrl: string): string[] {
  const links = linksOf(parseBody(body), siteUrl);
  return [...new Set(links.flatMap(({ target }) => (target.kind === "external" ? [target.href] : [])))];
}

/** Points each link to the own site at the address that `addressOf` gives for its path, and changes nothing else. */
export function readdress(body: string, siteUrl: string, addressOf: (path: string) => string): string {
  const edits = nodesOf(parseBody(body), "link", "definition").flatMap((node): Edit[] => {
    const target = targetOf(node.url, siteUrl);
    if (target.kind !== "internal" || addressOf(target.path) === target.path) return [];
    const { start, end } = spanOf(node);
    const at = body.slice(start, end).lastIndexOf(node.url);
    const text = (node.url.startsWith("/") ? "" : siteUrl) + target.href.replace(target.path, addressOf(target.path));
    // An address that is written with escapes stays, and is redirected.
    return at < 0 ? [] : [{ start: start + at, end: start + at + node.url.length, text }];
  });
  return applyEdits(body, edits);
}

/** Turns the links to one path into their text, and changes nothing else. */
export function unlink(body: string, path: string, siteUrl: string): string {
  const edits = linksOf(parseBody(body), siteUrl)
    .filter(({ target }) => target.kind === "internal" && target.path === sitePath(path))
    .map(({ node }) => asText(node, body));
  // Links do not nest, so brackets around a link can become one once the inner link is gone.
  return edits.length === 0 ? body : unlink(applyEdits(body, edits), path, siteUrl);
}

function asText(node: LinkUse["node"], body: string): Edit {
  const span = spanOf(node);
  if (!("children" in node)) return { ...span, text: wordingOf(node).replace(/[!-/:-@[-`{-~]/g, "\\$&") };
  const spans = node.children.map(spanOf);
  const label = body.slice(spans[0]?.start ?? 0, spans.at(-1)?.end ?? 0);
  // At the start of a line, a label such as "1. May" would otherwise open a list.
  const opensLine = /(^|\n)[ \t>*+\d.)-]*$/.test(body.slice(Math.max(0, span.start - 200), span.start));
  return { ...span, text: opensLine ? label.replace(/^(\d+(?=[.)]\s)|(?=[#>=~+-]|\*\s))/, "$1\\") : label };
}
