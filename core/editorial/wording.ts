import { and, eq, ne, type SQL } from "drizzle-orm";
import { type ArticleRow, articles } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { addressOf } from "../base/addresses.ts";
import type { Context, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { claimDaily, today, usedOf } from "../base/tallies.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { TAKEDOWN } from "../publish/queue.ts";
import { ARTICLE, addRevision, articleAt, isOriginal, likenessOf, unchanged } from "./articles.ts";
import type { Checked } from "./draft.ts";
import { articlePath } from "./format/article-file.ts";
import type { Changes } from "./pipeline/assignments.ts";
import { onProbation } from "./pipeline/probation.ts";

const ARTICLES = "articles";

/** A wording that has passed the guards: the writes that store it, and what its assignment must know of it. */
export interface Wording {
  writes: Write;
  changes: Changes & { title: string };
}

export async function articlesLeft(ctx: Context): Promise<number> {
  return ctx.settings.articles.perDay - (await usedOf(ctx, { name: ARTICLES, period: today(ctx) }));
}

export function unlistedAmong(sources: Checked["sources"]): string[] {
  return sources.filter(({ listed }) => !listed).map(({ url, title }) => url ?? title);
}

function changesOf(
  { id, revision }: Pick<ArticleRow, "id" | "revision">,
  { meta, sources }: Checked,
): Wording["changes"] {
  return { articleId: id, revision, title: meta.title, unlisted: unlistedAmong(sources) };
}

/** Why an article cannot have this slug. `holder` matches the other articles that lay claim to it. */
async function addressRefusal(ctx: Context, slug: string, holder: SQL | undefined): Promise<Refusal | undefined> {
  const path = articlePath(slug);
  if (await ctx.tombstones.has(TAKEDOWN, path)) return refusal("TAKEN_DOWN", `${path} was taken down and stays down.`);
  const alias = and(
    among(pages.path, [path, addressOf(ctx.settings.site, path)]),
    ne(pages.kind, ARTICLE.kind),
    ne(pages.state, "retired"),
  );
  const [aliases, holders] = await Promise.all([ctx.store.count(pages, alias), ctx.store.count(articles, holder)]);
  if (aliases + holders > 0) return refusal("DUPLICATE", `${path} is or was an address of another page.`);
}

/** A new article, if it repeats no other and today has room for it. */
export async function firstWording(ctx: Context, article: Checked, desk?: string): Promise<Wording | Refusal> {
  const { slug, category } = article.meta;
  const id = idOf("a", slug);
  const taken = await addressRefusal(ctx, slug, and(eq(articles.id, id), ne(articles.slug, slug)));
  if (taken) return taken;
  const original = await isOriginal(ctx, article, desk);
  if (refused(original)) return original;

  const run = "run" in ctx.actor ? ctx.actor.run : undefined;
  const row = { id, revision: 1, task: run?.task, runId: run?.id };
  const { perDay } = ctx.settings.articles;
  const writes = [
    original,
    claimDaily(ctx, ARTICLES, perDay, allWritten(ctx, "so nothing more can be handed in today")),
    ctx.store.insert(articles, {
      ...row,
      ...likenessOf(article),
      slug,
      category,
      state: "working",
      createdAt: ctx.now(),
    }),
    addRevision(ctx, row, article, "Written", await siteUrlOf(ctx)),
  ];
  return { writes, changes: { ...changesOf(row, article), task: row.task, probation: await onProbation(ctx) } };
}

/**
 * The revision that follows `row.revision`, which must still be the latest. It keeps its authors unless it names others,
 * and may have a new slug until the first has gone to the publisher.
 */
export async function nextWording(
  ctx: Context,
  row: Pick<ArticleRow, "id" | "revision">,
  article: Checked,
  note: string,
): Promise<Wording | Refusal> {
  const [latest, pagesOfIt] = await Promise.all([
    ctx.store.one(articles, and(eq(articles.id, row.id), eq(articles.revision, row.revision))),
    ctx.store.count(pages, and(eq(pages.path, articlePath(article.meta.slug)), eq(pages.subject, row.id))),
  ]);
  if (!latest) return refusal("CHANGED", "The article has changed meanwhile. Look at it again.");
  const { slug, authors = (await articleAt(ctx, row.id, row.revision)).meta.authors ?? [] } = article.meta;
  const no = slug === latest.slug ? undefined : await movingRefusal(ctx, latest, slug);
  if (no) return no;

  const next = { id: row.id, revision: row.revision + 1 };
  const meta = {
    ...article.meta,
    authors: authors.length > 0 ? authors : undefined,
    updated: pagesOfIt > 0 ? ctx.now().toISOString() : undefined,
  };
  const writes = [
    unchanged(ctx, row),
    slug !== latest.slug && ctx.store.update(articles, { slug }, eq(articles.id, row.id)),
    addRevision(ctx, next, { ...article, meta }, note, await siteUrlOf(ctx)),
  ];
  return { writes, changes: changesOf(next, article) };
}

async function movingRefusal(ctx: Context, row: ArticleRow, slug: string): Promise<Refusal | undefined> {
  if (row.publishedAt || (await ctx.store.count(pages, eq(pages.path, articlePath(row.slug)))) > 0)
    return refusal("GUARD", `It has gone out as ${row.slug}, so keep that slug. Only article_rename moves it now.`);
  const taken = await addressRefusal(ctx, slug, eq(articles.slug, slug));
  return taken && refusal("GUARD", `${taken.message} Choose another slug.`);
}

/** The daily limit, as the reason why something waits. */
export function allWritten(ctx: Context, consequence: string): Refusal {
  const { perDay } = ctx.settings.articles;
  return refusal("DAILY_LIMIT", `Today's ${perDay} articles are written, ${consequence}. Or raise articles.perDay.`);
}
