import { sql } from "drizzle-orm";
import { type Assignment, assignments, type Revision, revisions } from "../../d1/schema/editorial.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { type Article, readArticle } from "./format/article-file.ts";

// One query for any number of articles, since an invocation may make only a thousand.

/** By the article's id. */
export async function assignmentsOf(ctx: Context, articleIds: string[]): Promise<Map<string | null, Assignment>> {
  const rows = await ctx.store.all(assignments, { where: among(assignments.articleId, articleIds) });
  return new Map(rows.map((row) => [row.articleId, row]));
}

/** Reads these revisions, and gives the function that finds one of them. */
export async function revisionsAt(
  ctx: Context,
  wanted: [articleId: string, number: number][],
): Promise<(articleId: string, number: number) => Revision | undefined> {
  const pairs = sql`select value ->> 0, value ->> 1 from json_each(${JSON.stringify(wanted)})`;
  const rows = await ctx.store.all(revisions, {
    where: sql`(${revisions.articleId}, ${revisions.number}) in (${pairs})`,
  });
  const byKey = new Map(rows.map((row) => [`${row.articleId} ${row.number}`, row]));
  return (articleId, number) => byKey.get(`${articleId} ${number}`);
}

/** A revision that a row names was checked when it was saved, so one that cannot be read is a bug. */
export function articleIn(revision: Revision | undefined): Article {
  const article = readArticle(revision?.content ?? "");
  if (refused(article)) throw new Error(`a revision of ${revision?.articleId} cannot be read: ${article.message}`);
  return article;
}
