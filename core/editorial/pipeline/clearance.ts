import { and, desc, eq, isNotNull } from "drizzle-orm";
import { type Assignment, revisions } from "../../../d1/schema/editorial.ts";
import { pages } from "../../../d1/schema/publish.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { displayNames } from "../../governance/display-names.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { newChange } from "../../publish/queue.ts";
import type { Task } from "../../runs/task.ts";
import { addRevision, findArticle, queueArticle, unchanged } from "../articles.ts";
import { checkDraft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import { evidenceOf } from "../fact-check/evidence.ts";
import { checkedClaims } from "../fact-check/results.ts";
import { standsChecked } from "../fact-check/standing.ts";
import { translationsOf } from "../fact-check/translations.ts";
import { type Article, articlePath, readArticle, writeArticle } from "../format/article-file.ts";
import type { FrontMatter } from "../format/front-matter.ts";
import { overruledAt } from "../format/overruled.ts";
import { imageById } from "../images/images.ts";
import { currentOf } from "./assignments.ts";
import { correctionsOf } from "./notices.ts";
import { reviewersOf } from "./reviewers.ts";
import { basisOf } from "./signature.ts";
import { sizeRefusal } from "./size.ts";
import { type Made, workStage } from "./stage-work.ts";

/** The wording that was last handed to the publisher. */
async function lastPublished(ctx: Context, { meta }: Article): Promise<Article | undefined> {
  const published = and(eq(pages.path, articlePath(meta.slug)), isNotNull(pages.content));
  const earlier = readArticle((await ctx.store.one(pages, published, desc(pages.seq)))?.content ?? "");
  return refused(earlier) ? undefined : earlier;
}

async function clear(ctx: Context, row: Assignment): Promise<Made | Refusal> {
  const { article, ...current } = await currentOf(ctx, row);
  const [stored, guarded, claims, image, names, approvers] = await Promise.all([
    findArticle(ctx, current.id),
    checkDraft(ctx, draftOf(article)),
    checkedClaims(ctx, row.checkId),
    imageById(ctx, row.imageId),
    displayNames(ctx),
    reviewersOf(ctx, row),
  ]);
  if (refused(stored)) return stored;
  if (refused(guarded)) return guarded;
  if (!standsChecked(article, claims))
    return refusal("NOT_CHECKED", "This wording has not passed the fact check. Save it again.");
  const { signature } = row.progress;
  const basis = basisOf(article);
  if (basis && basis !== signature?.basis)
    return refusal("NOT_SIGNED", "Nobody has signed the assessment in this wording. Save it again.");

  const [translations, earlier] = await Promise.all([
    translationsOf(
      ctx,
      claims.flatMap(({ quotes }) => quotes),
    ),
    lastPublished(ctx, article),
  ]);
  const forbidden = ctx.settings.articles.forbiddenPhrases;
  const { evidence, withheld } = evidenceOf(guarded.meta, claims, { translations, names, forbidden });
  const reviewers = [...(article.meta.reviewers ?? []), ...approvers.flatMap((actor) => names.get(actor) ?? [])];
  // A slug that has gone out is not checked again, so its mark has to be handed on.
  const slugRuling = article.meta.updated && earlier && overruledAt(earlier.meta, "slug");
  const newSources = row.newEvidence?.map(({ source }) => source);
  const meta: FrontMatter = {
    ...article.meta,
    sources: guarded.meta.sources,
    desk: row.desk,
    searched: row.searched?.at ?? undefined,
    image: image?.origin ? { id: image.id, alt: image.alt, origin: image.origin } : undefined,
    reviewers: reviewers.length > 0 ? [...new Map(reviewers.map((one) => [one.name, one])).values()] : undefined,
    signature: basis && signature ? { name: signature.name, date: signature.date } : undefined,
    evidence: slugRuling ? [...evidence, { ...slugRuling, quotes: [] }] : evidence,
    corrections:
      earlier && stored.publishedAt
        ? correctionsOf(earlier, article, row.correction, ctx.now(), newSources)
        : undefined,
  };
  const cleared = { meta, body: article.body };
  const content = writeArticle(cleared);
  // A revision that has been on the site stays as it was, for a rollback to return to.
  const next = { ...stored, revision: current.revision + (article.meta.evidence ? 1 : 0) };
  const note = article.meta.image?.id === meta.image?.id ? "Published again" : "New image";
  const leftOff = withheld > 0 ? ` Quotes left off for a forbidden phrase: ${withheld}.` : "";
  const thisRevision = and(eq(revisions.articleId, next.id), eq(revisions.number, next.revision));
  return (
    sizeRefusal(content) ?? {
      summary: `Cleared ${articlePath(meta.slug)} for the site.${leftOff}`,
      changes: { revision: next.revision, correction: null, goLiveAt: null },
      writes: [
        unchanged(ctx, current),
        article.meta.evidence
          ? addRevision(ctx, next, cleared, note, await siteUrlOf(ctx))
          : ctx.store.update(revisions, { content }, thisRevision),
        queueArticle(ctx, next, cleared, newChange()),
      ],
    }
  );
}

/** The one way from the pipeline to the publisher. */
export const clearance: Task = {
  name: "clearance",
  summary: {
    en: "Runs the guards a last time on an article that has passed every stage, adds its evidence and hands it to the publisher.",
    de: "Prüft einen Artikel, der alle Stufen durchlaufen hat, ein letztes Mal, fügt seine Belege an und gibt ihn zur Veröffentlichung weiter.",
  },
  limits: { minutes: 2, runsPerHour: 600, concurrency: 1, cost: 0 },
  execute: (ctx, run) => workStage(ctx, run, (row) => clear(ctx, row)),
};
