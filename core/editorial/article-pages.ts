import { and, eq, isNull } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import type { Context } from "../base/context.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import type { PageKind } from "../publish/queue.ts";
import { ARTICLE, addRevision, articleAt, queueArticle, queueRemoval, unchanged } from "./articles.ts";
import { unlink } from "./guards/links.ts";
import { assignmentOf } from "./pipeline/assignments.ts";
import { steer } from "./pipeline/moves.ts";
import { takeDown } from "./takedown.ts";

const rowOf = (ctx: Context, id: string) => ctx.store.one(articles, eq(articles.id, id));

export const articlePages: PageKind = {
  ...ARTICLE,
  wentLive: (ctx, { subject, revision }) => [
    ctx.store.update(
      articles,
      { state: "live" },
      and(eq(articles.id, subject), eq(articles.revision, revision), eq(articles.state, "queued")),
    ),
    ctx.store.update(articles, { publishedAt: ctx.now() }, and(eq(articles.id, subject), isNull(articles.publishedAt))),
  ],
  async restore(ctx, page, change, gone) {
    const row = await rowOf(ctx, page.subject);
    if (!row) return undefined;
    const siteUrl = await siteUrlOf(ctx);
    const { meta, body } = await articleAt(ctx, row.id, page.revision);
    const article = { meta, body: gone.reduce((text, path) => unlink(text, path, siteUrl), body) };
    const next = { ...row, revision: row.revision + 1 };
    const restored = {
      revision: next.revision,
      title: meta.title,
      imageId: meta.image?.id,
      correction: null,
      goLiveAt: null,
    };
    return [
      unchanged(ctx, row),
      addRevision(ctx, next, article, `Back to revision ${page.revision}`, siteUrl),
      queueArticle(ctx, next, article, change),
      steer(ctx, await assignmentOf(ctx, row.id), { type: "restored" }, restored),
    ];
  },
  withdraw: async (ctx, page, change) => [
    steer(ctx, await assignmentOf(ctx, page.subject), { type: "dropped" }),
    queueRemoval(ctx, page, "draft", change),
  ],
  async takeDown(ctx, id) {
    const row = await rowOf(ctx, id);
    return row && row.state !== "down" && takeDown(ctx, row);
  },
};
