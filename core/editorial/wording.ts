import { and, eq, ne } from "drizzle-orm";
import { type ArticleRow, articles } from "../../d1/schema/editorial.ts";
import { pages } from "../../d1/schema/publish.ts";
import type { Context, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { claimDaily, today, usedOf } from "../base/tallies.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { TAKEDOWN } from "../publish/queue.ts";
import { ARTICLE, addRevision, isOriginal, likenessOf, unchanged } from "./articles.ts";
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

function changesOf(
  { id, revision }: Pick<ArticleRow, "id" | "revision">,
  { meta, sources }: Checked,
): Wording["changes"] {
  const unlisted = sources.filter(({ listed }) => !listed).map(({ url, title }) => url ?? title);
  return { articleId: id, revision, title: meta.title, unlisted };
}

/** A new article, if it repeats no other and today has room for it. */
export async function firstWording(ctx: Context, article: Checked, desk?: string): Promise<Wording | Refusal> {
  const { slug, category } = article.meta;
  const path = articlePath(slug);
  if (await ctx.tombstones.has(TAKEDOWN, path)) return refusal("TAKEN_DOWN", `${path} was taken down and stays down.`);
  const alias = and(eq(pages.path, path), ne(pages.kind, ARTICLE.kind), ne(pages.state, "retired"));
  if ((await ctx.store.count(pages, alias)) > 0)
    return refusal("DUPLICATE", `${path} is an address of a renamed article.`);
  const original = await isOriginal(ctx, article, desk);
  if (refused(original)) return original;

  const run = "run" in ctx.actor ? ctx.actor.run : undefined;
  const row = { id: idOf("a", slug), revision: 1, task: run?.task, runId: run?.id };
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

/** The revision that follows `row.revision`, which must still be the latest. */
export async function nextWording(
  ctx: Context,
  row: Pick<ArticleRow, "id" | "revision">,
  article: Checked,
  note: string,
): Promise<Wording> {
  const next = { id: row.id, revision: row.revision + 1 };
  return {
    writes: [unchanged(ctx, row), addRevision(ctx, next, article, note, await siteUrlOf(ctx))],
    changes: changesOf(next, article),
  };
}

/** The daily limit, as the reason why something waits. */
export function allWritten(ctx: Context, consequence: string): Refusal {
  const { perDay } = ctx.settings.articles;
  return refusal("DAILY_LIMIT", `Today's ${perDay} articles are written, ${consequence}. Or raise articles.perDay.`);
}
