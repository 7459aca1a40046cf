import { and, eq, lte } from "drizzle-orm";
import { z } from "zod";
import { articles } from "../../d1/schema/editorial.ts";
import { operation } from "../base/operation.ts";
import { refused } from "../base/refusal.ts";
import { anId, pageOf, paging } from "../base/shapes.ts";
import { after, DAY } from "../base/time.ts";
import { type AgentTool, forAgent } from "../base/tools.ts";
import { roundProbe } from "../suggestions/rounds.ts";
import { isLive } from "./articles.ts";
import { draftFile, draftOf } from "./draft-file.ts";
import { articlePath } from "./format/article-file.ts";
import { findLive, type LiveArticle, liveOnes } from "./live.ts";
import { listArticles, showArticle } from "./operations.ts";
import { listAssignments } from "./pipeline/operations.ts";

const brief = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  path: z.string(),
  category: z.string(),
  published: z.string(),
  updated: z.string().optional(),
});

const whole = brief.extend({
  text: z.string().describe("A few fields, and Markdown that cites by id"),
  sources: z.array(z.object({ id: z.string(), title: z.string(), url: z.string().optional() })),
});

export function briefOf({ row, article: { meta } }: LiveArticle): z.infer<typeof brief> {
  const days = { published: meta.published.slice(0, 10), updated: meta.updated?.slice(0, 10) };
  return brief.parse({ ...meta, ...days, id: row.id, path: articlePath(row.slug) });
}

export function publicArticle(live: LiveArticle): z.infer<typeof whole> {
  const { article } = live;
  return whole.parse({ ...briefOf(live), text: draftFile(draftOf(article)), sources: article.meta.sources });
}

const listLiveArticles = operation({
  name: listArticles.name,
  summary: "List the live articles, newest first.",
  callers: ["agent"],
  reach: "none",
  reads: true,
  input: z.object({ ...paging, limit: z.int().min(1).max(50).default(50) }),
  output: pageOf(brief),
  async run(ctx, page) {
    const { items, next } = await ctx.store.page(articles, page, isLive(ctx));
    return { next, items: (await liveOnes(ctx, items)).map(briefOf) };
  },
});

const showLiveArticle = operation({
  name: showArticle.name,
  summary: "Show a live article's text and its sources. You may read their addresses.",
  callers: ["agent"],
  reach: "none",
  reads: true,
  input: z.object({ id: anId.describe("Its id or slug") }),
  output: whole,
  async run(ctx, { id }) {
    const live = await findLive(ctx, id);
    return refused(live) ? live : publicArticle(live);
  },
});

export const editorialTools: AgentTool[] = [listLiveArticles, showLiveArticle, forAgent(listAssignments, "private")];

export const eachArticle = roundProbe({
  name: "each-article",
  summary: "Each live article in turn, once it is as old as `revisit.afterDays`.",
  reach: "none",
  table: articles,
  where: (ctx, { revisit }) =>
    and(eq(articles.state, "live"), lte(articles.publishedAt, after(ctx.now(), -revisit.afterDays * DAY))),
  describe: async (ctx, rows) => ({ articles: (await liveOnes(ctx, rows)).map(briefOf) }),
});
