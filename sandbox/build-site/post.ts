import { unescape } from "node:querystring";
import type { Element, Nodes } from "hast";
import { toHtml } from "hast-util-to-html";
import { addressOf } from "../../core/base/addresses.ts";
import { targetOf } from "../../core/editorial/format/link-targets.ts";
import { postPage } from "../../core/publish/page-formats.ts";
import type { SnapshotHead } from "../../core/publish/snapshot-format.ts";
import { cleaned, elementsOf, parseHtml, textIn, unwrap } from "../../core/transfer/posts/clean-html.ts";
import { POST_IMAGE } from "../../core/transfer/posts/format.ts";
import type { Rendered } from "./story.ts";

type Site = SnapshotHead["site"];

/** The first of a post's categories that the site has too. */
function categoryAmong(names: string[], { categories }: Site): string {
  const same = (name: string) =>
    categories.find((one) => [one.slug, one.name.toLowerCase()].includes(name.toLowerCase()));
  return names.map(same).find(Boolean)?.slug ?? "";
}

/** An imported post as a story. Its HTML is sanitised here, whoever stored it, and its links to what is `gone` become text. */
export function postOf(
  { path, content }: { path: string; content: string },
  site: Site,
  gone: (path: string) => boolean,
): Rendered {
  const { html, categories, authors, formerPaths, ...stated } = postPage.parse(JSON.parse(content));
  const tree = cleaned(parseHtml(html));
  const elements = elementsOf(tree);
  const anchors = new Set(elements.map(({ properties }) => `#${String(properties.id)}`));
  const links: string[] = [];

  function link({ href }: Element["properties"]): object | undefined {
    if (typeof href !== "string") return {};
    if (anchors.has(unescape(href))) return { href: unescape(href) };
    const target = targetOf(href, site.url);
    if (target.kind !== "internal") return target.kind === "external" ? { href: target.href } : undefined;
    const linked = addressOf(site, unescape(target.path));
    links.push(linked);
    return gone(linked) ? undefined : { href: encodeURI(linked) + target.href.slice(target.path.length) };
  }
  function image({ src }: Element["properties"]): object | undefined {
    const name = POST_IMAGE.exec(String(src))?.[1];
    return name && site.imagesUrl
      ? { src: `${site.imagesUrl}/posts${encodeURI(path)}${name}.webp`, loading: "lazy" }
      : undefined;
  }
  const unwanted = new Set<Nodes>();
  for (const element of elements) {
    const { tagName, properties } = element;
    const changes = tagName === "a" ? link(properties) : tagName === "img" ? image(properties) : {};
    if (changes) Object.assign(properties, changes);
    else if (tagName === "a" && properties.id) element.properties = { id: properties.id };
    else unwanted.add(element);
  }
  unwrap(tree, unwanted);

  const meta = {
    ...stated,
    slug: path,
    category: categoryAmong(categories, site),
    keyword: "",
    language: site.language,
    authors: authors.map((name) => ({ name })),
    sources: [],
    imported: true as const,
  };
  return { path, meta, formerPaths, html: toHtml(tree), contents: [], cites: [], text: textIn(tree), links };
}
