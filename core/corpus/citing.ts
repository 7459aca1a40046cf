import { and, isNull, ne, type SQL, sql } from "drizzle-orm";
import { sources } from "../../d1/schema/corpus.ts";
import { articles } from "../../d1/schema/editorial.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { queueRun } from "../runs/queue-run.ts";
import { withForerunners } from "./import/merge.ts";

export const REFERENCE_UPDATE = "reference-update";

/** Matches the articles that have cited a source, or one that it replaced, in any revision. */
export function citesSource(ctx: Context, id: string): SQL {
  const ids = ctx.store.select(sources, sources.id, withForerunners(id));
  return sql`exists (select 1 from json_each(${articles.cites}) where value in ${ids})`;
}

/** Matches the articles that are on the site or on their way there. */
export const IS_OUT: SQL | undefined = and(
  isNull(articles.trashedAt),
  ne(articles.state, "down"),
  sql`(${among(articles.state, ["queued", "live"])} or (${articles.publishedAt} is not null and ${articles.state} != 'draft'))`,
);

export function countCiting(ctx: Context, id: string, where?: SQL): Promise<number> {
  return ctx.store.count(articles, and(citesSource(ctx, id), where));
}

/** Has the references of the articles that cite a source written again. */
export function updateReferences(ctx: Context, id: string): Write {
  return queueRun(ctx, REFERENCE_UPDATE, newId("edit"), { subject: `0 ${id}` });
}
