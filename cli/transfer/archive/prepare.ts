import { realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unescape } from "node:querystring";
import type { Element, Root } from "hast";
import { toHtml } from "hast-util-to-html";
import { addressesMentioned } from "../../../core/base/mentions.ts";
import { element } from "../../../core/editorial/format/markup.ts";
import { isOnSite } from "../../../core/publish/inventory.ts";
import { COMPARED_CHARACTERS } from "../../../core/transfer/import/operations.ts";
import { cleaned, DROPPED, elementsOf, parseHtml, textIn, unwrap } from "../../../core/transfer/posts/clean-html.ts";
import { imageSource, MAX_POST_CHARACTERS, servedPath } from "../../../core/transfer/posts/format.ts";
import type { Incoming } from "../../../core/transfer/posts/staging.ts";
import type { ExportedPost } from "./post.ts";

const DESCRIPTION_LENGTH = 160;
const IMAGE_FILE = /\.(png|jpe?g|gif|webp|avif)$/i;

/** What became of an image, by where it lies: an address, or a file's path. */
export type KeptImages = Map<string, { name: string } | { fault: string }>;

const oneLine = (text: string) =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();

function shortened(text: string, length: number): string {
  return text.length > length
    ? `${text
        .slice(0, length)
        .replace(/\s+\S*$/, "")
        .toWellFormed()}…`
    : text;
}

/** A post may name any path, so only a file inside the blog's folder is taken. */
function fileOf(src: string, { folders, url }: ExportedPost): string | undefined {
  const address = URL.parse(src, url);
  if (!folders || !address?.host || !isOnSite(address.href, url)) return undefined;
  const fromRoot = unescape(address.pathname).replace(folders.base, "");
  const within = realpathSync(folders.blog) + sep;
  return [
    join(folders.post, unescape(src)),
    ...["static", "public", "assets", "content", ""].map((root) => join(folders.blog, root, fromRoot)),
  ]
    .filter((file) => !file.includes("\0") && statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => realpathSync(file))
    .find((file) => file.startsWith(within));
}

/** A frame or a player becomes a link to what it showed. */
function noteEmbeds(tree: Root, notes: Set<string>): void {
  for (const node of elementsOf(tree).filter(({ tagName }) => DROPPED.includes(tagName))) {
    const src = elementsOf(node).find(({ properties }) => properties.src)?.properties.src;
    const isLinked = typeof src === "string" && node.tagName !== "script";
    notes.add(`Its <${node.tagName}> ${isLinked ? "became a link" : "is left out"}.`);
    if (isLinked) Object.assign(node, element("a", { href: src }, [{ type: "text", value: src }]));
  }
}

function bodyOf(post: ExportedPost, notes: Set<string>): Root {
  const tree = parseHtml(post.html);
  noteEmbeds(tree, notes);
  const images = elementsOf(tree).filter(({ tagName }) => tagName === "img");
  for (const { properties } of images) properties.src = String(properties.dataSrc ?? properties.src ?? "");
  const fullSize = (src: unknown) => String(src).replace(/-\d+x\d+(?=\.\w+$)/, "");
  if (post.image && !images.some(({ properties }) => fullSize(properties.src) === post.image?.src))
    tree.children.unshift(element("figure", {}, [element("img", post.image, [])]));
  return cleaned(tree);
}

/** Points links at where the posts are now, and gives those that only enlarged their image. */
function relink(
  links: Element[],
  { url }: ExportedPost,
  moving: Set<string | undefined>,
  notes: Set<string>,
): Element[] {
  return links.filter((link) => {
    const { href } = link.properties;
    const address = typeof href === "string" && !href.startsWith("#") ? URL.parse(href, url) : null;
    if (!address) return false;
    if (IMAGE_FILE.test(address.pathname) && elementsOf(link).some(({ tagName }) => tagName === "img")) return true;
    link.properties.href = address.href;
    if (!address.host || !isOnSite(address.href, url)) return false;
    const path = servedPath(address.pathname);
    const isPost = path && moving.has(path);
    if (path && !isPost) notes.add(`It links to ${address.pathname}, which does not move in.`);
    link.properties.href = (isPost ? encodeURI(path) : address.pathname) + address.hash;
    return false;
  });
}

export interface Prepared {
  /** Where each of its images lies. */
  images: string[];
  characters: number;
  finish(kept: KeptImages): { post: Incoming; notes: string[] };
}

/** Cleans a post. `moving` has the new path of every post that comes with it. Throws for one that is too large. */
export function prepare(post: ExportedPost, moving: Set<string | undefined>): Prepared {
  const notes = new Set(post.notes);
  const tree = bodyOf(post, notes);
  const { a: links = [], img = [] } = Object.groupBy(elementsOf(tree), ({ tagName }) => tagName);
  unwrap(tree, new Set(relink(links, post, moving, notes)));
  const images = img.map(({ properties }, n) => {
    const src = String(properties.src ?? "");
    // Stands for the image until that is kept.
    properties.src = imageSource(`${n}`);
    return src && (fileOf(src, post) ?? URL.parse(src, post.url)?.href ?? "");
  });
  const html = toHtml(tree);
  if (html.length + images.length * 32 > MAX_POST_CHARACTERS)
    throw new Error(`It has over ${MAX_POST_CHARACTERS} characters.`);
  const text = oneLine(textIn(tree));
  const description = oneLine(textIn(parseHtml(post.description ?? ""))) || shortened(text, DESCRIPTION_LENGTH);
  const names = (all: string[]) => [...new Set(all.map((name) => shortened(oneLine(name), 200)))].filter(Boolean);
  const stated = {
    key: post.key,
    url: post.url,
    formerPaths: (post.aliases ?? []).flatMap((alias) => URL.parse(alias, post.url)?.pathname ?? []),
    title:
      shortened(oneLine(post.title), 290) || shortened(description, 60) || post.published.toISOString().slice(0, 10),
    description: shortened(description, 290),
    published: post.published.toISOString(),
    updated: post.updated && post.updated > post.published ? post.updated.toISOString() : undefined,
    // Many a login is a mail address.
    authors: names(post.authors.map((name) => name.replace(/<[^<>]*>/g, ""))).filter(
      (name) => addressesMentioned(name).length === 0,
    ),
    categories: names(post.categories),
    text: text.slice(0, COMPARED_CHARACTERS).toWellFormed(),
  };

  const finish: Prepared["finish"] = (kept) => {
    const shown = html.replace(
      /<img (?:"[^"]*"|[^">])*?src="\/_image\/(\d+)"(?:"[^"]*"|[^">])*>/g,
      (tag, n: string) => {
        const origin = images[Number(n)] ?? "";
        const image = kept.get(origin) ?? { fault: "It has no address." };
        if ("name" in image) return tag.replace(`"${imageSource(n)}"`, `"${imageSource(image.name)}"`);
        notes.add(`The image ${origin.slice(0, 200)} is left out: ${image.fault}`);
        return "";
      },
    );
    return { post: { ...stated, html: shown }, notes: [...notes] };
  };
  return { images: images.filter(Boolean), characters: html.length, finish };
}
