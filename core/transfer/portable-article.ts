import { keys } from "../../r2-assets/keys.ts";
import { addressOf as servedAt } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import type { OwnBlock } from "../base/settings/site.ts";
import { ARTICLE } from "../editorial/articles.ts";
import { type Article, readArticle } from "../editorial/format/article-file.ts";
import { articleWords } from "../editorial/format/article-words.ts";
import type { FrontMatter } from "../editorial/format/front-matter.ts";
import { HERO_WIDTHS, imageName } from "../editorial/format/hero-sizes.ts";
import { noticesOf } from "../editorial/format/notices.ts";
import { overruledIn, withMarks } from "../editorial/format/overruled.ts";
import { showsOn } from "../editorial/format/own-blocks.ts";
import { listedSources, termsOf } from "../editorial/format/references.ts";
import { renderBody } from "../editorial/format/render.ts";
import { internalTargets, readdress, unlink } from "../editorial/guards/links.ts";
import { livePaths } from "../publish/inventory.ts";
import type { Portable, PortablePage } from "../publish/targets/portable.ts";
import { addressOf, asText, referenceLine, withoutTemplates } from "./plain-markdown.ts";
import { plainBody } from "./plain-statements.ts";

function bylineOf({ authors = [], reviewers = [], language }: FrontMatter): string | undefined {
  const words = articleWords(language);
  const named = (label: string, people: typeof authors) => {
    const names = people.map(({ name, url }) => (url ? `[${asText(name)}](${addressOf({ url })})` : asText(name)));
    return names.length > 0 ? [`${label} ${names.join(", ")}`] : [];
  };
  const credits = [...named(words.authors, authors), ...named(words.reviewers, reviewers)];
  return credits.length > 0 ? `*${[words.byline, ...credits].join(" · ")}*` : undefined;
}

function section(heading: string, lines: string[]): string | undefined {
  return lines.length > 0 ? `## ${heading}\n\n${lines.join("\n")}` : undefined;
}

function wholeText({ meta, body }: Article, blocks: OwnBlock[]): string {
  const words = articleWords(meta.language);
  const own = (place: OwnBlock["place"]) =>
    blocks
      .filter((block) => showsOn(block, meta, place))
      .flatMap(({ title, text }) => [title && `**${asText(title)}**`, text.trim()]);
  const unconfirmed = overruledIn(meta).map(({ overruled }) =>
    ["-", overruled?.text && `“${asText(overruled.text)}”`, asText(words.overruled(overruled?.by))]
      .filter(Boolean)
      .join(" "),
  );
  const notices = noticesOf(meta).map(({ kind, notices }) =>
    section(
      words[kind],
      notices.map(({ date, text }) => `- ${date.slice(0, 10)}: ${asText(text ?? words.statementsChanged)}`),
    ),
  );
  const references = [...listedSources(meta).values()].map(
    (source) =>
      referenceLine(source) +
      (source.preprint ? `, **${words.preprint}**` : "") +
      (source.lost ? `, ${words.lost[source.lost.what](source.lost.seen.slice(0, 10))}` : ""),
  );
  const terms = termsOf(meta).map(({ title, term }) => `- **${asText(title)}**: ${asText(term?.definition ?? "")}`);
  const parts = [
    bylineOf(meta),
    ...own("before"),
    plainBody({ meta, body }),
    ...own("after"),
    section(words.unconfirmedStatements, unconfirmed),
    ...notices,
    section(words.terms, terms),
    section(words.sources, references),
    meta.searched && words.searched(meta.searched.slice(0, 10)),
    `*${words.disclosure}${meta.image?.origin === "generated" ? ` ${words.generatedImage}.` : ""}*`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** An article with all that Nightdesk's own site would put around it. */
export function portableOf({ settings, ports, owner }: Context, article: Article, siteUrl: string): PortablePage {
  const { slug, title, searchTitle, description, category, keyword, language, published, updated, image } = withMarks(
    article.meta,
  );
  const markdown = readdress(wholeText(article, settings.site.blocks), siteUrl, (path) =>
    servedAt(settings.site, path),
  );
  return {
    slug,
    title,
    searchTitle,
    description,
    category: { slug: category, name: settings.site.categories.find((one) => one.slug === category)?.name ?? category },
    keyword,
    language,
    published,
    updated,
    image: image && {
      url: `${ports.config.PUBLIC_URL}/images/${owner}/${imageName(image.id, HERO_WIDTHS[0])}`,
      key: keys.image(imageName(image.id, HERO_WIDTHS[0])),
      alt: image.alt,
    },
    markdown: withoutTemplates(markdown),
    html: renderBody(markdown, { siteUrl }),
  };
}

export function storedArticle(content: string): Article {
  const article = readArticle(content);
  if (refused(article)) throw new Error(`a stored article cannot be read: ${article.message}`);
  return article;
}

/** An article that was written for Pages may link to a profile or a category, which do not move with it as other articles do. */
async function withoutLinksLeftBehind(ctx: Context, { meta, body }: Article, siteUrl: string): Promise<Article> {
  const others = internalTargets(body, siteUrl).filter((path) => path !== "/" && !path.startsWith("/articles/"));
  const dead = others.length > 0 ? new Set(others).difference(await livePaths(ctx, others)) : [];
  return { meta, body: [...dead].reduce((text, path) => unlink(text, path, siteUrl), body) };
}

export const portableArticles: Portable = {
  ...ARTICLE,
  render: async (ctx, content, siteUrl) =>
    portableOf(ctx, await withoutLinksLeftBehind(ctx, storedArticle(content), siteUrl), siteUrl),
};
