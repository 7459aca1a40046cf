import { toHtml } from "hast-util-to-html";
import { type Handler, toHast } from "mdast-util-to-hast";
import { linksOf } from "../../core/editorial/format/link-targets.ts";
import { element, text } from "../../core/editorial/format/markup.ts";
import { handlersFor } from "../../core/editorial/format/render.ts";
import { imageOf } from "../../core/own-pages/format.ts";
import type { SnapshotHead } from "../../core/publish/snapshot-format.ts";
import { proseTree } from "./prose.ts";

/** The body of an own page. As in all prose, a dead link becomes its text. */
export function renderOwnPage(markdown: string, site: SnapshotHead["site"], present: Pick<Set<string>, "has">): string {
  const tree = proseTree(markdown, site, present);
  const handlers = handlersFor(tree, { siteUrl: site.url, language: site.language });
  const images = new Map(linksOf(tree).map((use) => [use.node, imageOf(use)]));
  const image: Handler = (state, node, parent) => {
    const path = images.get(node);
    if (!path) return handlers.image?.(state, node, parent);
    const alt = node.alt ?? "";
    return site.imagesUrl ? element("img", { src: `${site.imagesUrl}/${path}`, alt, loading: "lazy" }, []) : text(alt);
  };
  return toHtml(toHast(tree, { handlers: { ...handlers, image, imageReference: image } }));
}
