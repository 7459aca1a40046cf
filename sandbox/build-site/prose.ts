import type { Root } from "mdast";
import { addressOf } from "../../core/base/addresses.ts";
import { renderTree } from "../../core/editorial/format/render.ts";
import { nodesOf, parseBody } from "../../core/editorial/format/syntax-tree.ts";
import { internalTargets, readdress, unlink } from "../../core/editorial/guards/links.ts";
import type { SnapshotHead } from "../../core/publish/snapshot-format.ts";

type Present = Pick<Set<string>, "has">;

/** The Markdown with its links to the site's `gone` pages turned into their text. */
export function withoutLinksTo(markdown: string, siteUrl: string, gone: (path: string) => boolean): string {
  return internalTargets(markdown, siteUrl)
    .filter(gone)
    .reduce((rest, path) => unlink(rest, path, siteUrl), markdown);
}

/**
 * Reads Markdown that is no article, such as a rule or a report, to stand below a page's own heading.
 * It is part of every release, a takedown's too, so nothing in it may fail the build: a dead link becomes its text.
 */
export function proseTree(markdown: string, site: SnapshotHead["site"], present: Present): Root {
  const alive = withoutLinksTo(markdown, site.url, (path) => !present.has(path));
  const tree = parseBody(readdress(alive, site.url, (path) => addressOf(site, path)));
  for (const citation of nodesOf(tree, "citation")) Object.assign(citation, { type: "text" });
  const headings = nodesOf(tree, "heading");
  if (headings.some(({ depth }) => depth === 1))
    for (const heading of headings) Object.assign(heading, { depth: Math.min(6, heading.depth + 1) });
  return tree;
}

export function proseHtml(markdown: string, site: SnapshotHead["site"], present: Present): string {
  return renderTree(proseTree(markdown, site, present), { siteUrl: site.url });
}
