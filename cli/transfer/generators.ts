import { type Fields, textOf } from "./front-matter.ts";

/** A post's file, by its path within the blog's folder. */
interface Post {
  file: string;
  fields: Fields;
}

/** How one site generator keeps its posts. */
export interface Generator {
  /** Its settings, of which the first that exists is read. */
  settings: string[];
  posts(settings: Fields): string[];
  siteUrl(settings: Fields): string | undefined;
  /** The post's path on the site, in which `:slug` and the like are still to be filled in. */
  pattern(post: Post, settings: Fields): string;
  /** Values of its own for those placeholders. */
  values?(post: Post, settings: Fields): Record<string, string>;
}

const MARKDOWN = "{md,markdown,mdx,mdown,mkd}";
const DATED = /^(\d{4}-\d\d?-\d\d?)-(.+)/;

const pathPartOf = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, "-")
    .replace(/[^\p{L}\p{M}\p{N}._/-]/gu, "");
const slugOf = (text: string): string => pathPartOf(text.toLowerCase());
/** A file's path without its ending. A post that is a folder with an index is named by that folder. */
const stemOf = (file: string) => file.replace(/\.\w+$/, "").replace(/\/index$/, "");
export const nameOf = (file: string): string => stemOf(file).split("/").at(-1) ?? "";
export const record = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : {};

export function dateOf({ file, fields }: Post): string | undefined {
  const dates = [fields.publishdate, fields.date, fields.pubdate, fields.pubdatetime].map(textOf);
  return dates.find(Boolean) ?? DATED.exec(nameOf(file))?.[1];
}

const JEKYLL_STYLES: Record<string, string> = {
  date: "/:categories/:year/:month/:day/:title:output_ext",
  pretty: "/:categories/:year/:month/:day/:title/",
  ordinal: "/:categories/:year/:y_day/:title:output_ext",
  none: "/:categories/:title:output_ext",
};

const jekyll: Generator = {
  settings: ["_config.yml", "_config.yaml", "_config.toml"],
  posts: () => [`**/_posts/**/*.${MARKDOWN}`, "**/_posts/**/*.html"],
  siteUrl: ({ url, baseurl }) => textOf(url)?.concat(textOf(baseurl) ?? ""),
  pattern({ fields }, settings) {
    const scoped = (Array.isArray(settings.defaults) ? settings.defaults : [])
      .map(record)
      .findLast(({ scope, values }) => record(scope).type === "posts" && record(values).permalink);
    const given = [fields, record(scoped?.values), record(record(settings.collections).posts), settings].map(
      ({ permalink }) => textOf(permalink),
    );
    const style = given.find(Boolean) ?? "date";
    return JEKYLL_STYLES[style] ?? style;
  },
  values({ file, fields }) {
    const named = [fields.category, fields.categories].flatMap((value) =>
      Array.isArray(value) ? value.map(String) : (textOf(value)?.split(/\s+/) ?? []),
    );
    const categories = [...(file.split("_posts/")[0] ?? "").split("/"), ...named].map((name) => name.toLowerCase());
    const title = (textOf(fields.slug) ?? nameOf(file).replace(DATED, "$2")).replace(/\s+/g, "-");
    return { title, slug: slugOf(title), categories: [...new Set(categories)].join("/"), output_ext: ".html" };
  },
};

const belowContent = (file: string) => stemOf(file).split("/").slice(1);

const hugo: Generator = {
  settings: ["", "config/_default/"].flatMap((dir) =>
    ["hugo", "config"].flatMap((name) => ["toml", "yaml", "yml", "json"].map((ending) => `${dir}${name}.${ending}`)),
  ),
  posts: ({ contentdir }) => [`${textOf(contentdir) ?? "content"}/**/*.${MARKDOWN}`],
  siteUrl: ({ baseurl }) => textOf(baseurl),
  pattern({ file, fields }, { permalinks }) {
    const [section = ""] = belowContent(file);
    const rules = { ...record(permalinks), ...record(record(permalinks).page) };
    return textOf(fields.url) ?? textOf(rules[section]) ?? "/:sections/:slugorcontentbasename/";
  },
  values({ file, fields }, { removepathaccents, disablepathtolower }) {
    // Hugo takes off the marks alone, so that ł and ß stay.
    const plain = (text: string) =>
      removepathaccents
        ? text
            .normalize("NFD")
            .replace(/\p{Mn}/gu, "")
            .normalize()
        : text;
    const partOf = (text: string) => (disablepathtolower ? pathPartOf : slugOf)(plain(text));
    const sections = belowContent(file).slice(0, -1).map(partOf);
    const [name, title, slug] = [nameOf(file), textOf(fields.title), textOf(fields.slug)].map((text) =>
      partOf(text ?? ""),
    );
    const own = {
      section: sections[0],
      sections: sections.join("/"),
      title,
      slug: slug || title,
      filename: name,
      contentbasename: name,
    };
    return { ...own, slugorfilename: slug || name, slugorcontentbasename: slug || name } as Record<string, string>;
  },
};

/** Astro's routes are code. This is the layout of its own blog template. */
const astro: Generator = {
  settings: ["mjs", "ts", "js", "mts"].map((ending) => `astro.config.${ending}`),
  posts: () => [`src/{content,data,pages}/**/*.${MARKDOWN}`],
  siteUrl: ({ site }) => textOf(site),
  pattern: ({ file }) =>
    file.startsWith("src/pages/") ? `/${stemOf(file).slice("src/pages/".length)}/` : "/:section/:slug/",
  values({ file, fields }) {
    const [, , section = "", ...rest] = stemOf(file).split("/");
    return { section, slug: textOf(fields.slug) ?? slugOf(rest.join("/")).replaceAll(".", "") };
  },
};

export const GENERATORS = [jekyll, astro, hugo];

/** A folder of Markdown with no settings beside it. */
export const PLAIN: Generator = {
  settings: [],
  posts: () => [`**/*.${MARKDOWN}`],
  siteUrl: () => undefined,
  pattern: ({ fields }) => textOf(fields.permalink) ?? textOf(fields.url) ?? "/:slug/",
};

/** A post's path on the site. The day is the one written in the file, whatever its time zone. */
export function pathOf(generator: Generator, post: Post, pattern: string, settings: Fields = {}): string {
  const [, year = "", month = "", day = ""] = /^(\d{4})-(\d\d?)-(\d\d?)/.exec(dateOf(post) ?? "") ?? [];
  const dayOfYear = (Date.UTC(+year, +month - 1, +day) - Date.UTC(+year, 0, 0)) / 86_400_000;
  const dated = {
    year,
    short_year: year.slice(2),
    month: month.padStart(2, "0"),
    day: day.padStart(2, "0"),
    i_month: `${+month}`,
    i_day: `${+day}`,
    y_day: `${dayOfYear}`.padStart(3, "0"),
  };
  const values: Record<string, string> = {
    ...(year && dated),
    slug: textOf(post.fields.slug) ?? slugOf(nameOf(post.file).replace(DATED, "$2")),
    ...generator.values?.(post, settings),
  };
  const filled = pattern.replace(/:([a-z]+(?:_[a-z]+)?)/g, (placeholder, name: string) => {
    if (!Object.hasOwn(values, name))
      throw new Error(`it has no value for ${placeholder} in ${pattern}; give --pattern`);
    return values[name] ?? "";
  });
  return `/${filled}`.replace(/\/+/g, "/");
}
