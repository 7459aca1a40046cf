import { and, eq, isNotNull, isNull, ne } from "drizzle-orm";
import { type ArticleRow, type Assignment, articles, type Revision, revisions } from "../../d1/schema/editorial.ts";
import { type Page, pages } from "../../d1/schema/publish.ts";
import { among, holds } from "../../d1/store.ts";
import { everyAddress } from "../base/addresses.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { siteUrlOf } from "../publish/inventory.ts";
import { type Change, newChange, TAKEDOWN } from "../publish/queue.ts";
import { addRevision, queueArticle, queueRemoval, setState } from "./articles.ts";
import { articlePath, readArticle } from "./format/article-file.ts";
import { unlink } from "./guards/links.ts";
import { articleIn, assignmentsOf, revisionsAt } from "./many-articles.ts";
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

/** An article can have three versions at once: the one that is live, one that is queued and one that waits. */
interface Versions {
  row: ArticleRow;
  live: number | undefined;
  queued: number | undefined;
  numbers: number[];
}

async function versionsOf(ctx: Context, rows: ArticleRow[]): Promise<Versions[]> {
  const paths = rows.map(({ slug }) => articlePath(slug));
  const where = and(
    among(pages.path, paths),
    among(pages.state, ["live", "queued", "failed"]),
    isNotNull(pages.content),
  );
  const fields = { path: pages.path, revision: pages.revision, state: pages.state, takedown: pages.takedown };
  const byPath = Map.groupBy(await ctx.store.pick(pages, fields, { where, orderBy: pages.seq }), ({ path }) => path);
  return rows.map((row) => {
    const placed = byPath.get(articlePath(row.slug)) ?? [];
    const live = placed.findLast((page) => page.state === "live" || page.takedown)?.revision;
    const queued = placed.findLast((page) => page.state !== "live" && !page.takedown)?.revision;
    const numbers = [...new Set([live, queued, row.revision].filter((number) => number !== undefined))];
    return { row, live, queued, numbers };
  });
}

interface Unlinking {
  path: string;
  takedown: Change;
  siteUrl: string;
  revisionAt(articleId: string, number: number): Revision | undefined;
  assignments: Map<string | null, Assignment>;
}

/**
 * Takes the links to `path` out of one article, as visible revisions. Each version keeps its place, and only the live one
 * goes out with the takedown.
 */
function unlinkArticle(ctx: Context, { row, live, queued, numbers }: Versions, unlinking: Unlinking): Write {
  const { path, takedown, siteUrl, assignments } = unlinking;
  const stored = numbers.map((number) => unlinking.revisionAt(row.id, number));
  if (!stored.some((revision) => revision?.links.includes(path))) return undefined;
  // The site shows a dead link as text, so an article that cannot be read is no reason to wait.
  if (stored.some((revision) => refused(readArticle(revision?.content ?? "")))) return undefined;

  const same = ctx.store.exists(articles, and(eq(articles.id, row.id), eq(articles.revision, row.revision)));
  const writes: Write[] = [onlyIf(same, "CHANGED", "An article that links here changed meanwhile. Try again.")];
  let next = row;
  for (const revision of numbers) {
    const { meta, body } = articleIn(unlinking.revisionAt(row.id, revision));
    const article = {
      meta,
      body: everyAddress(ctx.settings.site, path).reduce((rest, one) => unlink(rest, one, siteUrl), body),
    };
    next = { ...next, revision: next.revision + 1 };
    writes.push(
      addRevision(
        ctx,
        next,
        article,
        `Revision ${revision} without its links to ${path}, which left the site`,
        siteUrl,
      ),
    );
    if (revision === live || revision === queued)
      writes.push(queueArticle(ctx, next, article, revision === live ? takedown : newChange()));
    else writes.push(setState(ctx, row.id, row.state));
  }
  return [
    writes,
    steer(ctx, assignments.get(row.id), { type: "amended", byPerson: true }, { revision: next.revision }),
  ];
}

/** Removes an article for good. The tombstone comes first, so that whatever happens after it, no release holds the page again. */
export async function takeDown(ctx: Context, row: ArticleRow): Promise<Refusal | undefined> {
  await ctx.tombstones.add(TAKEDOWN, articlePath(row.slug));
  const no = await ctx.commit(await removal(ctx, row, "down"));
  // Another article changed in that moment. The takedown does not wait for it.
  return no && ctx.commit(await removal(ctx, row, "down", false));
}

/** Takes an article off the site, and the links to it out of the others. It goes out despite the switches. */
export async function removal(ctx: Context, row: ArticleRow, state: "draft" | "down", unlinks = true): Promise<Write> {
  const path = articlePath(row.slug);
  const change = newChange(true);
  const siteUrl = await siteUrlOf(ctx);
  const linksHere = ctx.store.exists(
    revisions,
    and(eq(revisions.articleId, articles.id), holds(revisions.links, path)),
  );
  const candidates = await ctx.store.all(articles, {
    where: and(linksHere, ne(articles.id, row.id), ne(articles.state, "down")),
  });
  const linking = await versionsOf(ctx, unlinks ? candidates : []);
  const wanted = linking.flatMap((other) => other.numbers.map((number): [string, number] => [other.row.id, number]));
  const [revisionAt, assignments] = await Promise.all([
    revisionsAt(ctx, wanted),
    assignmentsOf(
      ctx,
      [row, ...candidates].map(({ id }) => id),
    ),
  ]);
  return [
    linking.map((other) => unlinkArticle(ctx, other, { path, takedown: change, siteUrl, revisionAt, assignments })),
    steer(ctx, assignments.get(row.id), { type: "dropped" }, { correction: null, goLiveAt: null }),
    queueRemoval(ctx, { path, subject: row.id, revision: row.revision }, state, change),
    await Promise.all(ctx.parts("takedownListeners").map(async (listener) => listener(ctx, row.id))),
  ];
}
