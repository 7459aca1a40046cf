import { and, desc, eq, isNull, ne, not, or, type SQL } from "drizzle-orm";
import { type ArticleRow, articles, assignments } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among, rarely } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { findArticle, isLive } from "./articles.ts";
import { type Article, articlePath, readArticle } from "./format/article-file.ts";
import { livePage } from "./takedown.ts";

// An article's row and its latest revision may hold an edit that nobody has checked. Only its live page is public.

export interface LiveArticle {
  row: ArticleRow;
  revision: number;
  article: Article;
}

/** An article as the site shows it. Whether there is a draft is not told. */
export async function findLive(ctx: Context, idOrSlug: string): Promise<LiveArticle | Refusal> {
  const row = await findArticle(ctx, idOrSlug);
  const page = refused(row) ? undefined : await livePage(ctx, articlePath(row.slug));
  const article = readArticle(page?.content ?? "");
  return refused(row) || !page || refused(article)
    ? notFound("live article", idOrSlug)
    : { row, revision: page.revision, article };
}

/** Those of these articles that are on the site, as it shows them. */
export async function liveOnes(ctx: Context, rows: ArticleRow[]): Promise<LiveArticle[]> {
  const paths = rows.map(({ slug }) => articlePath(slug));
  const live = await ctx.store.all(pages, { where: and(rarely(among(pages.path, paths)), eq(pages.state, "live")) });
  return rows.flatMap((row) => {
    const page = live.find(({ subject }) => subject === row.id);
    const article = readArticle(page?.content ?? "");
    return !page || refused(article) ? [] : { row, revision: page.revision, article };
  });
}

/** Every live article's title and keyword, newest first. Where an edit is under way, they are read from the live page. */
export async function liveTitles(ctx: Context): Promise<Pick<ArticleRow, "title" | "keyword" | "slug" | "state">[]> {
  const { title, keyword, slug } = articles;
  const isSettled = eq(articles.state, "live");
  const [settled, edited] = await Promise.all([
    ctx.store.pick(articles, { title, keyword, slug }, { where: isSettled, orderBy: desc(articles.seq) }),
    ctx.store.all(articles, { where: and(isLive(ctx), not(isSettled)) }),
  ]);
  const shown = (await liveOnes(ctx, edited)).map(({ article }) => article.meta);
  return [...shown, ...settled].map(({ title, keyword, slug }) => ({ title, keyword, slug, state: "live" }));
}

/** Matches the articles whose titles a news run may know beside the web: the live ones, and the news desk's own drafts. */
export function isKnownNews({ store }: Context): SQL | undefined {
  const isNews = store.exists(assignments, and(eq(assignments.articleId, articles.id), eq(assignments.desk, "news")));
  const isDraft = and(isNull(articles.publishedAt), isNull(articles.trashedAt), ne(articles.state, "rejected"));
  return or(eq(articles.state, "live"), and(isDraft, isNews));
}
