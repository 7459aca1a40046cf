import { and, eq, isNotNull, isNull, max } from "drizzle-orm";
import { articles } from "../../d1/schema/editorial.ts";
import { type Page, pages } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { refused } from "../base/refusal.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import type { PageKind } from "../publish/queue.ts";
import { ARTICLE, addRevision, queueArticle, queueRemoval, unchanged } from "./articles.ts";
import { type Article, readArticle } from "./format/article-file.ts";
import { unlink } from "./guards/links.ts";
import { articleIn, assignmentsOf, revisionsAt } from "./many-articles.ts";
import { steer } from "./pipeline/moves.ts";
import { correctionsOf } from "./pipeline/notices.ts";
import { isOver } from "./pipeline/stages.ts";
import { takeDown } from "./takedown.ts";
import { lookAtLostPages } from "./updates/page-watch.ts";

/** Each article as readers last saw it, by its id. */
async function lastShown(ctx: Context, versions: Page[]): Promise<Map<string, Article>> {
  const { subject, content, path, liveFrom, seq } = pages;
  const paths = versions.map((version) => version.path);
  const where = and(among(path, paths), isNotNull(liveFrom), isNotNull(content));
  const rows = await ctx.store.pick(pages, { subject, content, newest: max(seq) }, { where, groupBy: [subject] });
  return new Map(
    rows.flatMap((row) => {
      const article = readArticle(row.content ?? "");
      return refused(article) ? [] : [[row.subject, article]];
    }),
  );
}

export const articlePages: PageKind = {
  ...ARTICLE,
  wentLive: (ctx, { subject, revision }) => [
    ctx.store.update(
      articles,
      { state: "live" },
      and(eq(articles.id, subject), eq(articles.revision, revision), eq(articles.state, "queued")),
    ),
    ctx.store.update(articles, { publishedAt: ctx.now() }, and(eq(articles.id, subject), isNull(articles.publishedAt))),
    lookAtLostPages(ctx, subject),
  ],
  async explainRollback(ctx, versions) {
    const ids = versions.map(({ subject }) => subject);
    const [rows, assignments, shown] = await Promise.all([
      ctx.store.all(articles, { where: among(articles.id, ids) }),
      assignmentsOf(ctx, ids),
      lastShown(ctx, versions),
    ]);
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ({ subject, content, path }, action) => {
      const [row, assignment] = [byId.get(subject), assignments.get(subject)];
      const title = row?.title ?? path;
      const version = readArticle(content ?? "");
      if (action === "restored" && refused(version))
        return { title, notes: [], obstacle: `"${title}" cannot be read as it was then. Choose another release.` };
      const noticesIn = (article?: Article) => article?.meta.corrections?.length ?? 0;
      const corrected = !refused(version) && noticesIn(shown.get(subject)) > noticesIn(version);
      const edited = row?.state === "queued" || (assignment && !isOver(assignment.stage));
      const notes = [
        corrected && "The wording from before a correction comes back. The notice stays.",
        edited && "The edit that is under way is withdrawn. It stays in the article's history.",
      ].filter((note) => typeof note === "string");
      const obstacle = row?.trashedAt
        ? `"${title}" (${row.id}) is in the trash. Restore it from there first.`
        : undefined;
      return { title, notes, obstacle };
    };
  },
  async restore(ctx, versions, change, gone) {
    const ids = versions.map(({ subject }) => subject);
    const [rows, assignments, revisionAt, siteUrl, shown] = await Promise.all([
      ctx.store.all(articles, { where: among(articles.id, ids) }),
      assignmentsOf(ctx, ids),
      revisionsAt(
        ctx,
        versions.map(({ subject, revision }) => [subject, revision]),
      ),
      siteUrlOf(ctx),
      lastShown(ctx, versions),
    ]);
    const byId = new Map(rows.map((row) => [row.id, row]));
    return versions.map(({ subject, revision }) => {
      const row = byId.get(subject);
      if (!row) return undefined;
      const { meta, body } = articleIn(revisionAt(subject, revision));
      const earlier = { meta, body: gone.reduce((text, path) => unlink(text, path, siteUrl), body) };
      const corrections = correctionsOf(shown.get(subject) ?? earlier, earlier, null, ctx.now());
      const article = { ...earlier, meta: { ...meta, corrections } };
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
  async withdraw(ctx, versions, change) {
    const assignments = await assignmentsOf(
      ctx,
      versions.map(({ subject }) => subject),
    );
    return versions.map((page) => [
      steer(ctx, assignments.get(page.subject), { type: "dropped" }),
      queueRemoval(ctx, page, "draft", change),
    ]);
  },
  async takeDown(ctx, id) {
    const row = await ctx.store.one(articles, eq(articles.id, id));
    return row && row.state !== "down" && takeDown(ctx, row);
  },
};
