import { and, eq, isNotNull, isNull, ne, or } from "drizzle-orm";
import { articles, assignments } from "../../../d1/schema/editorial.ts";
import { knownPages } from "../../../d1/schema/transfer.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { articlePath } from "../format/article-file.ts";
import { sameQuestion } from "../guards/same-question.ts";

/** An article or a topic, and the ways in which its question has been put. */
export interface Asked {
  title: string;
  where: string;
  as: string[];
}

/** What the studies desk has written or is working on, and what the owner's earlier site holds. */
export async function questionsAsked(ctx: Context): Promise<Asked[]> {
  const { id, slug, keyword, state } = articles;
  const { title, question, articleId, stage } = assignments;
  const standing = or(
    eq(state, "down"),
    and(or(ne(state, "rejected"), isNotNull(articles.publishedAt)), isNull(articles.trashedAt)),
  );
  const [written, topics, known] = await Promise.all([
    ctx.store.pick(articles, { id, slug, keyword, state }, { where: standing }),
    ctx.store.pick(assignments, { title, question, articleId, stage }, { where: eq(assignments.desk, "studies") }),
    ctx.store.pick(knownPages, { title: knownPages.title, where: knownPages.url }),
  ]);
  const byId = new Map(written.map((article) => [article.id, article]));
  const own = topics.flatMap(({ title, question, articleId, stage }): Asked[] => {
    const as = [question ?? title, title];
    const article = byId.get(articleId ?? "");
    if (article)
      return [{ title, where: `${articlePath(article.slug)}, ${article.state}`, as: [...as, article.keyword] }];
    return articleId === null && stage !== "dropped" ? [{ title, where: "a topic under way", as }] : [];
  });
  return [...own, ...known.map((page) => ({ ...page, as: [page.title] }))];
}

export function repeatRefusal(question: string, asked: Asked[]): Refusal | undefined {
  const repeated = asked.find(({ as }) => as.some((earlier) => sameQuestion(question, earlier)));
  const cure = "Say in the topic how yours differs, or allow the duplicate in the cockpit.";
  return (
    repeated && refusal("DUPLICATE", `This is the same question as "${repeated.title}" (${repeated.where}). ${cure}`)
  );
}
