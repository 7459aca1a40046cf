import { and, desc, eq, isNotNull } from "drizzle-orm";
import { type Assignment, type CheckedClaim, revisions } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { newChange } from "../../publish/queue.ts";
import type { Task } from "../../runs/task.ts";
import { addRevision, findArticle, queueArticle, unchanged } from "../articles.ts";
import { checkDraft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import { claimsOf } from "../fact-check/claims.ts";
import { evidenceOf } from "../fact-check/evidence.ts";
import { checkedClaims } from "../fact-check/results.ts";
import { standsChecked } from "../fact-check/standing.ts";
import { type Article, articlePath, readArticle, writeArticle } from "../format/article-file.ts";
import type { Evidence, FrontMatter } from "../format/front-matter.ts";
import { imageById } from "../images/images.ts";
import { currentOf } from "./assignments.ts";
import { type Made, workStage } from "./stage-work.ts";

/** The corrections so far, and a new one if the editor gave a notice or a cited statement is no longer there. */
async function correctionsOf(
  ctx: Context,
  row: Assignment,
  article: Article,
  claims: CheckedClaim[],
): Promise<FrontMatter["corrections"]> {
  const published = and(eq(pages.path, articlePath(article.meta.slug)), isNotNull(pages.content));
  const earlier = readArticle((await ctx.store.one(pages, published, desc(pages.seq)))?.content ?? "");
  if (refused(earlier)) return undefined;
  const kept = new Set(claims.map(({ text }) => text));
  const changed = claimsOf(earlier).some(({ text, sources }) => sources.length > 0 && !kept.has(text));
  if (!changed && !row.correction) return earlier.meta.corrections;
  return [...(earlier.meta.corrections ?? []), { date: ctx.now().toISOString(), text: row.correction ?? undefined }];
}

const quotesIn = (evidence: Evidence[]) => evidence.flatMap(({ quotes }) => quotes).length;

async function clear(ctx: Context, row: Assignment): Promise<Made | Refusal> {
  const { article, ...current } = await currentOf(ctx, row);
  const [stored, guarded, claims, image] = await Promise.all([
    findArticle(ctx, current.id),
    checkDraft(ctx, draftOf(article)),
    checkedClaims(ctx, row.checkId),
    imageById(ctx, row.imageId),
  ]);
  if (refused(stored)) return stored;
  if (refused(guarded)) return guarded;
  if (!standsChecked(article, claims))
    return refusal("NOT_CHECKED", "This wording has not passed the fact check. Save it again.");

  const evidence = evidenceOf(article, claims, ctx.settings.articles.forbiddenPhrases);
  const withheld = quotesIn(evidenceOf(article, claims)) - quotesIn(evidence);
  const meta: FrontMatter = {
    ...article.meta,
    sources: guarded.meta.sources,
    desk: row.desk,
    image: image?.origin ? { id: image.id, alt: image.alt, origin: image.origin } : undefined,
    evidence,
    corrections: stored.publishedAt ? await correctionsOf(ctx, row, article, claims) : undefined,
  };
  const cleared = { meta, body: article.body };
  // A revision that has been on the site stays as it was, for a rollback to return to.
  const next = { ...stored, revision: current.revision + (article.meta.evidence ? 1 : 0) };
  const leftOff = withheld > 0 ? ` Quotes left off for a forbidden phrase: ${withheld}.` : "";
  const thisRevision = and(eq(revisions.articleId, next.id), eq(revisions.number, next.revision));
  return {
    summary: `Cleared ${articlePath(meta.slug)} for the site.${leftOff}`,
    changes: { revision: next.revision, correction: null, goLiveAt: null },
    writes: [
      unchanged(ctx, current),
      article.meta.evidence
        ? addRevision(ctx, next, cleared, "New image", await siteUrlOf(ctx))
        : ctx.store.update(revisions, { content: writeArticle(cleared) }, thisRevision),
      queueArticle(ctx, next, cleared, newChange()),
    ],
  };
}

/** The one way from the pipeline to the publisher. */
export const clearance: Task = {
  name: "clearance",
  summary:
    "Runs the guards a last time on an article that has passed every stage, adds its evidence and hands it to the publisher.",
  limits: { minutes: 2, runsPerHour: 600, concurrency: 1, cost: 0 },
  execute: (ctx, run) => workStage(ctx, run, (row) => clear(ctx, row)),
};
