import { and, eq, isNotNull, isNull, ne } from "drizzle-orm";
import { type ArticleRow, articles, revisions } from "../../d1/schema/editorial.ts";
import { type Page, pages } from "../../d1/schema/publish.ts";
import { among, holds } from "../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import type { Refusal } from "../base/refusal.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { type Change, newChange, TAKEDOWN } from "../publish/queue.ts";
import { addRevision, articleAt, queueArticle, queueRemoval, setState } from "./articles.ts";
import { articlePath } from "./format/article-file.ts";
import { unlink } from "./guards/links.ts";
import { assignmentOf } from "./pipeline/assignments.ts";
import { steer } from "./pipeline/moves.ts";

declare module "../base/parts.ts" {
  interface Parts {
    /** For an area with something waiting that points at an article. Its writes are committed with the takedown. */
    takedownListeners: (ctx: Context, articleId: string) => Write | Promise<Write>;
  }
}

/** The version that is live now, unless it is about to be removed. */
export async function livePage(ctx: Context, path: string): Promise<Page | undefined> {
  const here = eq(pages.path, path);
  const leaving = await ctx.store.count(pages, and(here, eq(pages.state, "queued"), isNull(pages.content)));
  if (leaving > 0 || (await ctx.tombstones.has(TAKEDOWN, path))) return undefined;
  return ctx.store.one(pages, and(here, eq(pages.state, "live"), isNotNull(pages.content)));
}

/**
 * Takes the links to `path` out of one article, as visible revisions. It can have three versions at once: the one that is live,
 * one that is queued and one that waits. Each keeps its place, and only the live one goes out with the takedown.
 */
async function unlinkArticle(
  ctx: Context,
  row: ArticleRow,
  path: string,
  takedown: Change,
  siteUrl: string,
): Promise<Write> {
  const where = and(
    eq(pages.path, articlePath(row.slug)),
    among(pages.state, ["live", "queued", "failed"]),
    isNotNull(pages.content),
  );
  const placed = await ctx.store.pick(
    pages,
    { revision: pages.revision, state: pages.state, takedown: pages.takedown },
    { where, orderBy: pages.seq },
  );
  const live = placed.findLast((page) => page.state === "live" || page.takedown)?.revision;
  const queued = placed.findLast((page) => page.state !== "live" && !page.takedown)?.revision;

  const versions = [...new Set([live, queued, row.revision].filter((number) => number !== undefined))];
  const linking = and(eq(revisions.articleId, row.id), among(revisions.number, versions), holds(revisions.links, path));
  if ((await ctx.store.count(revisions, linking)) === 0) return undefined;

  const same = ctx.store.exists(articles, and(eq(articles.id, row.id), eq(articles.revision, row.revision)));
  const writes: Write[] = [onlyIf(same, "CHANGED", "An article that links here changed meanwhile. Try again.")];
  let next = row;
  for (const revision of versions) {
    const { meta, body } = await articleAt(ctx, row.id, revision);
    const article = { meta, body: unlink(body, path, siteUrl) };
    next = { ...next, revision: next.revision + 1 };
    writes.push(
      addRevision(
        ctx,
        next,
        article,
        `Revision ${revision} without its links to ${path}, which was taken down`,
        siteUrl,
      ),
    );
    if (revision === live || revision === queued)
      writes.push(queueArticle(ctx, next, article, revision === live ? takedown : newChange()));
    else writes.push(setState(ctx, row.id, row.state));
  }
  return [
    writes,
    steer(ctx, await assignmentOf(ctx, row.id), { type: "amended", byPerson: true }, { revision: next.revision }),
  ];
}

/** Removes an article for good. The tombstone comes first, so that whatever happens after it, no release holds the page again. */
export async function takeDown(ctx: Context, row: ArticleRow): Promise<Refusal | undefined> {
  const path = articlePath(row.slug);
  await ctx.tombstones.add(TAKEDOWN, path);
  const change = newChange(true);
  const siteUrl = await siteUrlOf(ctx);
  const linksHere = ctx.store.exists(
    revisions,
    and(eq(revisions.articleId, articles.id), holds(revisions.links, path)),
  );
  const candidates = await ctx.store.all(articles, {
    where: and(linksHere, ne(articles.id, row.id), ne(articles.state, "down")),
  });
  return ctx.commit(
    await Promise.all(candidates.map((other) => unlinkArticle(ctx, other, path, change, siteUrl))),
    steer(ctx, await assignmentOf(ctx, row.id), { type: "dropped" }),
    queueRemoval(ctx, { path, subject: row.id, revision: row.revision }, "down", change),
    await Promise.all(ctx.parts("takedownListeners").map(async (listener) => listener(ctx, row.id))),
  );
}
