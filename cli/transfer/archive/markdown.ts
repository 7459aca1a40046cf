import { dirname, join } from "node:path";
import { escapeUTF8 } from "entities";
import { toHtml } from "hast-util-to-html";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { toHast } from "mdast-util-to-hast";
import { gfm } from "micromark-extension-gfm";
import { messageOf } from "../../../core/base/refusal.ts";
import { elementsOf, textIn } from "../../../core/transfer/posts/clean-html.ts";
import { MAX_POST_CHARACTERS } from "../../../core/transfer/posts/format.ts";
import { type Fields, textOf } from "../front-matter.ts";
import { dateOf, nameOf, record } from "../generators.ts";
import { type BlogOptions, type MarkdownPost, postsIn } from "../markdown-blog.ts";
import { type Entry, momentOf } from "./post.ts";

/** Code, in which a template's tag is only shown, or else such a tag. */
const CODE_OR_TAG =
  /^ *(```+|~~~+)[\s\S]*?^ *\1|`[^`\n]+`|\{%-? *raw *-?%\}([\s\S]*?)\{%-? *endraw *-?%\}|\{\{[<%]?([^{}]*?)[>%]?\}\}|\{%-?([^{}]*?)-?%\}|\{:[^{}\n]*\}/gm;
const FENCE = "\n```\n";

/** What Hugo or Jekyll would have made of a tag, for those that only link, or show an image or code. */
function filledIn(tag: string, addressOf: (name: string) => string | undefined, base: string): string | undefined {
  const [name = "", argument = ""] = tag.split(/\s+/).map((word) => word.replace(/^["']|["']$/g, ""));
  const attribute = (key: string) => escapeUTF8(new RegExp(`\\b${key}="([^"]*)"`).exec(tag)?.[1] ?? "");
  if (/^(end|\/)?highlight$/.test(name)) return FENCE;
  if (/^(ref|relref|post_url|link)$/.test(name)) {
    const [file = "", anchor] = argument.split("#");
    return addressOf(nameOf(file))?.concat(anchor ? `#${anchor}` : "");
  }
  if (name === "site.baseurl" || name === "site.url") return name === "site.url" ? "" : base;
  if (/^["'].*\|\s*(relative|absolute)_url$/.test(tag)) return `${base}/${name.replace(/^\/|["']?\|.*/g, "")}`;
  if (name !== "figure") return undefined;
  const caption = attribute("caption") || attribute("title");
  return `<figure><img src="${attribute("src")}" alt="${attribute("alt")}">${caption && `<figcaption>${caption}</figcaption>`}</figure>\n`;
}

function markdownHtml(markdown: string, title: string): string {
  const parsed = fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  const tree = toHast(parsed, {
    allowDangerousHtml: true,
    clobberPrefix: "",
    footnoteLabelTagName: "hr",
    footnoteLabel: " ",
  });
  const headings = elementsOf(tree).filter(({ tagName }) => /^h\d$/.test(tagName));
  for (const heading of headings)
    heading.properties.id = textIn(heading)
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  const [first] = headings;
  if (tree.type === "root" && first && tree.children[0] === first && textIn(first).trim() === title)
    tree.children.shift();
  return toHtml(tree, { allowDangerousHtml: true });
}

const listOf = (value: unknown): string[] => [value].flat().flatMap((one) => textOf(record(one).name ?? one) ?? []);

function whyNotPublic(fields: Fields, now: Date): string | undefined {
  const build = record(fields.build ?? fields._build);
  if (fields.password || fields.private === true || /^(private|members|paid)$/.test(textOf(fields.visibility) ?? ""))
    return "It is protected.";
  if (/^(draft|private|pending)$/.test(textOf(fields.status) ?? "")) return "It is a draft.";
  if (fields.headless === true || build.render === "never" || build.render === false)
    return "It has no page of its own.";
  if ((momentOf(textOf(fields.expirydate)) ?? now) < now) return "It has expired.";
}

/** The posts of a folder of Markdown, as HTML. */
export async function markdownEntries(dir: string, options: BlogOptions, now: Date): Promise<Entry[]> {
  const found = await Array.fromAsync(postsIn(dir, options));
  const addresses = new Map(found.flatMap((one) => ("url" in one ? [[nameOf(one.file), one.url]] : [])));

  function entryOf({ file, url, title, fields, body, site, settings }: MarkdownPost & { file: string }): Entry {
    const skipped = whyNotPublic(fields, now);
    if (skipped) return { file, skipped };
    const date = dateOf({ file, fields });
    if (!date) return { file, skipped: "It has no date. Give it one, or write it as pages/NAME.md." };
    const published = momentOf(date);
    if (!published) return { file, error: `Its date, ${date}, cannot be read. Write it as 2020-03-04.` };
    if (body.length > MAX_POST_CHARACTERS) return { file, error: `It has over ${MAX_POST_CHARACTERS} characters.` };

    const notes = new Set<string>();
    const base = new URL(site).pathname.replace(/\/$/, "");
    const isMdx = file.endsWith(".mdx");
    const text = body.replace(CODE_OR_TAG, (all, _fence, raw?: string, value?: string, statement?: string) => {
      // Only Jekyll reads Liquid. To the others it is text.
      if (!file.includes("_posts/") && !/^\{\{[<%]/.test(all)) return all;
      const tag = (value ?? statement)?.trim();
      if (tag === undefined) return raw ?? (all.startsWith("{:") ? "" : all);
      const filled = filledIn(tag, (name) => addresses.get(name), base);
      if (filled === undefined) notes.add(`The template tag "${tag.split(/\s/)[0]}" is left out.`);
      return filled ?? "";
    });
    if (isMdx && /<[A-Z]/.test(text)) notes.add("Its components are left out.");
    const prose = isMdx ? text.replace(/^(\s*(import|export) .*)+/, "") : text;
    const picture = [
      fields.image,
      fields.heroimage,
      fields.featured_image,
      fields.featuredimage,
      fields.cover,
      fields.images,
    ]
      .flat()
      .map((one) => textOf(record(one).image ?? record(one).path ?? record(one).src ?? one))
      .find(Boolean);
    const first = (...values: unknown[]) => values.map(textOf).find(Boolean);
    const post = {
      key: `${new URL(site).host} ${file}`,
      url,
      aliases: listOf(fields.aliases ?? fields.redirect_from).map(
        (alias) => (alias.startsWith("/") ? base : "../") + alias,
      ),
      title,
      description: first(fields.description, fields.summary, fields.excerpt),
      published,
      updated: momentOf(first(fields.lastmod, fields.updated, fields.updateddate, fields.last_modified_at)),
      authors: listOf(fields.authors ?? fields.author ?? settings.author ?? record(settings.params).author),
      categories: listOf(fields.categories ?? fields.category),
      html: file.endsWith(".html") ? prose : markdownHtml(prose, title),
      image: picture ? { src: picture, alt: first(fields.imagealt, record(fields.cover).alt) } : undefined,
      folders: { blog: dir, post: dirname(join(dir, file)), base },
      notes: [...notes],
    };
    return { file, post };
  }

  return found.map((one) => {
    try {
      return "url" in one ? entryOf(one) : one;
    } catch (error) {
      return { file: one.file, error: messageOf(error) };
    }
  });
}
