import { and, eq, isNull } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import { among } from "../../d1/store.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import type { PageKind } from "../publish/queue.ts";
import { ARTICLE, addRevision, queueArticle, queueRemoval, unchanged } from "./articles.ts";
import { unlink } from "./guards/links.ts";
import { articleIn, assignmentsOf, revisionsAt } from "./many-articles.ts";
import { steer } from "./pipeline/moves.ts";
import { takeDown } from "./takedown.ts";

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
  async restore(ctx, pages, change, gone) {
    const ids = pages.map(({ subject }) => subject);
    const [rows, assignments, revisionAt, siteUrl] = await Promise.all([
      ctx.store.all(articles, { where: among(articles.id, ids) }),
      assignmentsOf(ctx, ids),
      revisionsAt(
        ctx,
        pages.map(({ subject, revision }) => [subject, revision]),
      ),
      siteUrlOf(ctx),
    ]);
    const byId = new Map(rows.map((row) => [row.id, row]));
    return pages.map(({ subject, revision }) => {
      const row = byId.get(subject);
      if (!row) return undefined;
      const { meta, body } = articleIn(revisionAt(subject, revision));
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
        addRevision(ctx, next, article, `Back to revision ${revision}`, siteUrl),
        queueArticle(ctx, next, article, change),
        steer(ctx, assignments.get(subject), { type: "restored" }, restored),
      ];
    });
  },
  async withdraw(ctx, pages, change) {
    const assignments = await assignmentsOf(
      ctx,
      pages.map(({ subject }) => subject),
    );
    return pages.map((page) => [
      steer(ctx, assignments.get(page.subject), { type: "dropped" }),
      queueRemoval(ctx, page, "draft", change),
    ]);
  },
  async takeDown(ctx, id) {
    const row = await ctx.store.one(articles, eq(articles.id, id));
    return row && row.state !== "down" && takeDown(ctx, row);
  },
};
