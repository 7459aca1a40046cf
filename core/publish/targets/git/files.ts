import { stringify } from "yaml";
import type { GitDestination } from "../destination.ts";
import type { PortablePage } from "../portable.ts";

/** Where the site serves the `assets` folder. */
export const ASSETS_PATH = "/nightdesk";
const OURS = /^generator: "?nightdesk"?\r?$/m;

const FOLDERS = {
  astro: { articles: "src/content/articles", assets: "public/nightdesk" },
  hugo: { articles: "content/articles", assets: "static/nightdesk" },
  jekyll: { articles: "articles", assets: "nightdesk" },
};

export function releaseFile({ generator, assets }: GitDestination): string {
  return `${assets ?? FOLDERS[generator].assets}/release.json`;
}

/** The two files of the page at a path. Nothing but the path's last part gets into their names, so they lie in the two folders. */
export function filesOf(
  { generator, articles, assets }: GitDestination,
  path: string,
): { text: string; image: string } {
  const slug = /\/([a-z0-9-]+)\/$/.exec(path)?.[1];
  if (!slug) throw new Error(`${path} does not end in a slug`);
  return {
    text: `${articles ?? FOLDERS[generator].articles}/${slug}.md`,
    image: `${assets ?? FOLDERS[generator].assets}/${slug}.webp`,
  };
}

/** Whether Nightdesk wrote a file, and so may replace or remove it. */
export function isOurs(text: string): boolean {
  return OURS.test(text);
}

type Flavour = GitDestination["generator"] | "plain";

function fieldsFor(generator: Flavour, path: string, page: PortablePage): object {
  const { slug, published, updated, language, formerPaths } = page;
  if (generator === "plain")
    return { slug, date: new Date(published), updated: updated && new Date(updated), language };
  if (generator === "astro")
    return { slug, pubDate: new Date(published), updatedDate: updated && new Date(updated), language, formerPaths };
  if (generator === "hugo")
    return { url: path, aliases: formerPaths, date: new Date(published), lastmod: updated && new Date(updated) };
  return {
    layout: "post",
    permalink: path,
    redirect_from: formerPaths,
    date: new Date(published),
    last_modified_at: updated && new Date(updated),
    lang: language,
  };
}

/** A page as Markdown with the front matter that its generator expects. */
export function markdownFile(generator: Flavour, path: string, page: PortablePage, imageUrl?: string): string {
  // Liquid, unlike the templates of the other two, writes a value into the page as it stands.
  const text = (value: string) =>
    generator === "jekyll" ? value.replaceAll("<", "&lt;").replaceAll('"', "&quot;") : value;
  const fields = {
    title: text(page.title),
    ...(page.searchTitle && { searchTitle: text(page.searchTitle) }),
    description: text(page.description),
    ...fieldsFor(generator, path, page),
    categories: [text(page.category.name)],
    keywords: [text(page.keyword)],
    ...(page.image && { image: imageUrl ?? `${ASSETS_PATH}/${page.slug}.webp`, imageAlt: text(page.image.alt) }),
    generator: "nightdesk",
  };
  // Generators differ in the YAML that they read. In quotes, a title such as "No" is text to them all.
  const yaml = stringify(fields, {
    lineWidth: 0,
    version: "1.1",
    defaultStringType: "QUOTE_DOUBLE",
    defaultKeyType: "PLAIN",
    doubleQuotedAsJSON: true,
  });
  return `---\n${yaml}---\n\n${page.markdown}\n`;
}
