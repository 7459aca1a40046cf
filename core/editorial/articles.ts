import { and, eq, isNotNull, isNull, max, ne, notInArray, or, type SQL, sql } from "drizzle-orm";
import { type ArticleRow, articles, images, type Revision, revisions } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { actorName } from "../base/actor.ts";
import { pathsBehind } from "../base/addresses.ts";
import { type Context, onlyIf, type Unconditional, type Write } from "../base/context.ts";
import { notFound } from "../base/operation.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { besideWeb } from "../base/tools.ts";
import { changingPages } from "../corpus/entries.ts";
import { type Change, queuePage } from "../publish/queue.ts";
import { voidSuggestions } from "../suggestions/approval.ts";
import { type Article, articlePath, readArticle, writeArticle } from "./format/article-file.ts";
import { duplicateOf, type Likeness, SAME_TEXT_REASON, sketchOf } from "./guards/duplicates.ts";
import { internalTargets } from "./guards/links.ts";
import { knownRepeatOf } from "./known-pages.ts";

/** The name of articles as a kind of page. */
export const ARTICLE = { kind: "article" };

export async function findArticle(ctx: Context, idOrSlug: string): Promise<ArticleRow | Refusal> {
  const where = and(or(eq(articles.id, idOrSlug), eq(articles.slug, idOrSlug)), isNull(articles.trashedAt));
  return (await ctx.store.one(articles, where)) ?? notFound("article", idOrSlug);
}

const hasLivePage = (path: SQL | string) =>
  and(eq(pages.path, sql`${path}`), eq(pages.state, "live"), isNotNull(pages.content));

/** Matches the articles that readers can see, whether or not an edit is under way. `state` is that of the latest revision. */
export function isLive(ctx: Context): SQL | undefined {
  const isEdited = ctx.store.exists(pages, hasLivePage(sql`'/articles/' || ${articles.slug} || '/'`));
  return and(notInArray(articles.state, ["draft", "down"]), sql`(${articles.state} = 'live' or ${isEdited})`);
}

/** The revision that readers see, if any. */
export async function liveRevision(ctx: Context, row: ArticleRow): Promise<number | undefined> {
  if (row.state === "live") return row.revision;
  if (row.state === "draft" || row.state === "down") return undefined;
  const where = hasLivePage(articlePath(row.slug));
  return (await ctx.store.pick(pages, { revision: pages.revision }, { where, limit: 1 }))[0]?.revision;
}

export function revisionOf(ctx: Context, articleId: string, number: number): Promise<Revision | undefined> {
  return ctx.store.one(revisions, and(eq(revisions.articleId, articleId), eq(revisions.number, number)));
}

/** A revision that a row names, and that was checked when it was saved. */
export async function articleAt(ctx: Context, articleId: string, number: number): Promise<Article> {
  const article = readArticle((await revisionOf(ctx, articleId, number))?.content ?? "");
  if (refused(article)) throw new Error(`revision ${number} of ${articleId} cannot be read: ${article.message}`);
  return article;
}

export function likenessOf({ meta, body }: Article): Likeness {
  return {
    title: meta.title,
    keyword: meta.keyword,
    sourceIds: meta.sources.map(({ url, id }) => url ?? id),
    sketch: sketchOf(body),
  };
}

/** As `duplicateOf`. But where one story follows another at an address, a source is known by its text and not by that address. */
async function repeatAmong<T extends Likeness & Pick<ArticleRow, "cites">>(
  ctx: Context,
  article: Article,
  others: T[],
) {
  const likeness = likenessOf(article);
  const changing = await changingPages(ctx, likeness.sourceIds);
  const sourceIds = article.meta.sources
    .filter(({ term }) => !term)
    .map(({ url, id }) => (url && !changing.includes(url) ? url : id));
  const byText = (other: T) => other.sourceIds.flatMap((source) => (changing.includes(source) ? other.cites : source));
  return duplicateOf(
    { ...likeness, sourceIds },
    others.map((other) => ({ ...other, sourceIds: byText(other) })),
  );
}

/**
 * Refuses a repeat of any other article, by name. Otherwise gives the condition that no article has come since.
 * On the studies desk the question was judged when the topic was named. There articles may share their sources, and one whose
 * title, keyword or slug is taken only needs another.
 */
export async function isOriginal(ctx: Context, article: Article, desk?: string): Promise<Write | Refusal> {
  const { seq, slug, state, title, keyword, sourceIds, cites, sketch, trashedAt, publishedAt } = articles;
  const all = await ctx.store.pick(articles, {
    seq,
    slug,
    state,
    title,
    keyword,
    sourceIds,
    cites,
    sketch,
    trashedAt,
    publishedAt,
  });
  const sameSlug = all.find((other) => other.slug === article.meta.slug);
  // A rejected article may be written again, better. One that was taken down may not, nor one of which only an edit was rejected.
  const standing = all.filter(
    (other) => other.state === "down" || ((other.state !== "rejected" || other.publishedAt) && !other.trashedAt),
  );
  const isStudy = desk === "studies";
  const no = (reason: string, other: string, mayReword: boolean) =>
    isStudy && mayReword && reason !== SAME_TEXT_REASON
      ? refusal("GUARD", `It has ${reason} as ${other}. Choose one that says how this article differs.`)
      : refusal("DUPLICATE", `It has ${reason} as ${other}.`);
  const others = isStudy ? standing.map((other) => ({ ...other, sourceIds: [] })) : standing;
  const repeat =
    (await repeatAmong(ctx, article, others)) ?? (sameSlug && { article: sameSlug, reason: "the same slug" });
  if (repeat) {
    const { title, slug, state } = repeat.article;
    const named =
      state === "live" || !besideWeb(ctx) ? `"${title}" (${articlePath(slug)}, ${state})` : "another article";
    return no(repeat.reason, named, state !== "down");
  }
  const known = await knownRepeatOf(ctx, likenessOf(article), articlePath(article.meta.slug));
  if (known) return no(known.reason, `"${known.article.title}" (${known.article.url})`, true);
  const newest = all.reduce((last, other) => Math.max(last, other.seq), 0);
  return onlyIf(
    sql`coalesce(${ctx.store.select(articles, max(seq))}, 0) = ${newest}`,
    "BUSY",
    "Another article came in at the same moment. Submit again.",
  );
}

/** Refuses a change unless the article is as it was read. */
export function unchanged(ctx: Context, row: Pick<ArticleRow, "id" | "revision">): Write {
  const where = and(
    eq(articles.id, row.id),
    eq(articles.revision, row.revision),
    ne(articles.state, "down"),
    isNull(articles.trashedAt),
  );
  return onlyIf(ctx.store.exists(articles, where), "CHANGED", "The article has changed meanwhile. Look at it again.");
}

export function setState(ctx: Context, id: string, state: ArticleRow["state"]): Unconditional {
  return ctx.store.update(articles, { state }, eq(articles.id, id));
}

/** Makes `article` the latest revision. */
export function addRevision(
  ctx: Context,
  row: Pick<ArticleRow, "id" | "revision">,
  article: Article,
  note: string,
  siteUrl: string,
): Write {
  const { id: articleId, revision: number } = row;
  const links = internalTargets(article.body, siteUrl).flatMap((path) => pathsBehind(ctx.settings.site, path));
  const cited = JSON.stringify(article.meta.sources.map(({ id }) => id));
  const cites = sql`(select json_group_array(value)
    from (select value from json_each(${articles.cites}) union select value from json_each(${cited})))`;
  return [
    ctx.store.insert(revisions, {
      articleId,
      number,
      note,
      links,
      content: writeArticle(article),
      author: actorName(ctx.actor),
      createdAt: ctx.now(),
    }),
    ctx.store.update(
      articles,
      { revision: number, category: article.meta.category, ...likenessOf(article), cites },
      eq(articles.id, articleId),
    ),
    number > 1 && voidSuggestions(ctx, articleId),
  ];
}

/** Hands a revision to the publisher, with the dates that the page will show. */
export function queueArticle(
  ctx: Context,
  row: Pick<ArticleRow, "id" | "revision" | "publishedAt">,
  { meta, body }: Article,
  change: Change,
): Write {
  const now = ctx.now();
  const dates = {
    published: (row.publishedAt ?? now).toISOString(),
    updated: row.publishedAt ? now.toISOString() : undefined,
  };
  const content = writeArticle({ meta: { ...meta, ...dates }, body });
  return [
    queuePage(
      ctx,
      { ...ARTICLE, path: articlePath(meta.slug), subject: row.id, revision: row.revision, content },
      change,
    ),
    setState(ctx, row.id, "queued"),
    meta.image && ctx.store.update(images, { public: true }, eq(images.id, meta.image.id)),
  ];
}

/** Hands an article's removal to the publisher, and closes its images to the public. */
export function queueRemoval(
  ctx: Context,
  page: { path: string; subject: string; revision: number },
  state: "draft" | "down",
  change: Change,
): Unconditional {
  const { path, subject, revision } = page;
  return [
    queuePage(ctx, { ...ARTICLE, path, subject, revision, content: null }, change),
    setState(ctx, subject, state),
    voidSuggestions(ctx, subject),
    ctx.store.update(images, { public: false }, eq(images.articleId, subject)),
  ];
}
