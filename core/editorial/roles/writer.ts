import { desc } from "drizzle-orm";
import { z } from "zod";
import type { Source } from "../../../d1/schema/corpus.ts";
import { type Assignment, articles } from "../../../d1/schema/editorial.ts";
import { type Quote } from "../../../d1/schema/fact-check.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { objectionsTo } from "../../corpus/extraction/verified.ts";
import { sourcesById } from "../../corpus/sources.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { replaced, replacements } from "../../work/replacements.ts";
import { isLive } from "../articles.ts";
import { checkDraft, draft } from "../draft.ts";
import { draftOf } from "../draft-file.ts";
import { claimsOf } from "../fact-check/claims.ts";
import { checkOf } from "../fact-check/results.ts";
import { passageOf, stands } from "../fact-check/standing.ts";
import { articlePath } from "../format/article-file.ts";
import { glossaryFor } from "../glossary/entries.ts";
import { proposedTerms, proposeTerms } from "../glossary/proposals.ts";
import { currentOf, deskSettingsOf } from "../pipeline/assignments.ts";
import { isPlanned, type Made, workStage } from "../pipeline/stage-work.ts";
import { allWritten, articlesLeft, firstWording, nextWording } from "../wording.ts";

const ATTEMPTS = 3;
const LINKABLE_ARTICLES = 20;

const written = draft.extend({ newTerms: proposedTerms });
const corrected = draft.partial().extend({
  replacements: replacements.optional().describe("Changes to the body, in place of a whole new `body`"),
  slug: draft.shape.slug.optional().describe("Only if a finding is about the slug: another one"),
  reply: z.string().optional().describe("Only to an `editorsNote`: what you did about it, and what you could not do"),
});

async function houseOf(ctx: Context, { desk, title, notes }: Assignment) {
  const { language, site, articles } = ctx.settings;
  return {
    desk,
    language,
    categories: site.categories,
    forbiddenPhrases: articles.forbiddenPhrases,
    glossary: await glossaryFor(ctx, [title, ...notes.map(({ point, quote }) => `${point} ${quote}`)].join("\n")),
  };
}

/** The notes on the `needed` sources, or else on all, with what the second reading of each paper objected to. */
async function sourcesOf(ctx: Context, { notes }: Assignment, needed?: string[]) {
  const bySource = Map.groupBy(notes, ({ source }) => source);
  async function describe({ id, title, authors, publisher, year, language, extent, preprint }: Source) {
    const { found, lacking } = Object.groupBy(bySource.get(id) ?? [], ({ quote }) => (quote ? "found" : "lacking"));
    return {
      id,
      title,
      firstAuthor: authors[0],
      journal: publisher ?? undefined,
      year,
      preprint: preprint || undefined,
      language,
      pitfalls: await objectionsTo(ctx, id),
      notes: found?.map(({ point, quote }) => ({ point, quote })),
      // An abstract's silence says nothing of the paper.
      notReported: extent === "full" ? lacking?.map(({ point }) => point) : undefined,
    };
  }
  return Promise.all(
    (
      await sourcesById(
        ctx,
        [...bySource.keys()].filter((id) => needed?.includes(id) ?? true),
      )
    ).map(describe),
  );
}

async function write(ctx: Context, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  if ((await articlesLeft(ctx)) <= 0) return allWritten(ctx, "so this one waits for tomorrow");
  const selection = { where: isLive(ctx), orderBy: desc(articles.seq), limit: LINKABLE_ARTICLES };
  const live = await ctx.store.pick(articles, { title: articles.title, slug: articles.slug }, selection);
  const work = {
    job: "write",
    topic: row.title,
    angle: row.angle,
    words: deskSettingsOf(ctx, row).words,
    category: row.category ?? undefined,
    ...(await houseOf(ctx, row)),
    liveArticles: live.map(({ title, slug }) => ({ title, path: articlePath(slug) })),
    sources: await sourcesOf(ctx, row),
  };
  return askUntilAccepted(
    ask,
    { work, schema: written, attempts: ATTEMPTS, name: work.job },
    async ({ newTerms, ...answer }) => {
      const checked = await checkDraft(
        ctx,
        { ...answer, category: row.category ?? answer.category },
        { byModel: true, asNews: row.desk === "news" },
      );
      const wording = refused(checked) ? checked : await firstWording(ctx, checked, row.desk);
      if (refused(wording)) return wording;
      const terms = await proposeTerms(
        ctx,
        newTerms,
        work.sources.map(({ id }) => id),
      );
      const summary = [`Wrote "${answer.title}".`, ...terms.said].join(" ");
      return { changes: wording.changes, writes: [wording.writes, terms.writes], summary };
    },
  );
}

const passage = (quote: Quote) => ({ source: quote.source, quote: passageOf(quote) });

async function correct(ctx: Context, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  const { article, ...current } = await currentOf(ctx, row);
  const { slug, ...text } = draftOf(article);
  const { claims, omissions } = await checkOf(ctx, row.checkId);
  const failed = claims.filter((claim) => !stands(claim));
  const findings = failed.map(({ text, place, faults, quotes, instead }) => ({
    claim: text,
    place: place === "body" ? undefined : place,
    faults: faults.map(({ message }) => message),
    instead,
    sourceSays: quotes.map(passage),
  }));
  const slugFailed = failed.some(({ place }) => place === "slug");
  const atFault = claimsOf(article).filter(({ key }) => failed.some((claim) => claim.key === key));
  // A claim that cites nothing may need any note or glossary entry.
  const isOpenEnded = row.wish !== null || atFault.some(({ sources }) => sources.length === 0);
  const concerned = [...atFault.flatMap(({ sources }) => sources), ...omissions.map(({ quote }) => quote.source)];
  const { glossary, ...house } = await houseOf(ctx, row);
  const newEvidence = (row.wish && row.sentBack?.byCode && row.newEvidence) || undefined;
  const work = {
    job: "correct",
    ...house,
    glossary: isOpenEnded ? glossary : glossary?.filter(({ id }) => id && text.body.includes(id)),
    draft: text,
    findings,
    omissions: omissions.length > 0 ? omissions.map(({ point, quote }) => ({ point, ...passage(quote) })) : undefined,
    editorsNote: row.wish ?? undefined,
    newEvidence,
    sources: await sourcesOf(ctx, row, isOpenEnded ? undefined : concerned),
  };
  return askUntilAccepted(
    ask,
    { work, schema: corrected, attempts: ATTEMPTS, name: work.job },
    async ({ reply, replacements: given = [], ...changed }) => {
      const body = changed.body ?? replaced(text.body, given, "GUARD");
      if (refused(body)) return body;
      const answer = { ...text, ...changed, body };
      const checked = await checkDraft(
        ctx,
        { ...answer, slug: (slugFailed && answer.slug) || slug },
        { byModel: true, asNews: row.desk === "news", earlier: article.body },
      );
      const note = newEvidence ? "Updated with new evidence" : "Corrected by the writer";
      const wording = refused(checked) ? checked : await nextWording(ctx, current, checked, note);
      if (refused(wording)) return wording;
      const { writes, changes } = wording;
      return {
        writes,
        changes: { ...changes, wish: null, ...(row.wish && row.sentBack && { sentBack: { ...row.sentBack, reply } }) },
        summary: newEvidence
          ? `Worked new evidence into "${answer.title}".`
          : `Corrected "${answer.title}", where ${failed.length} of its claims had failed and ${omissions.length} points were missing.`,
      };
    },
  );
}

export const writer: Routine = {
  name: "write",
  summary: "Writes an article from the researcher's notes, and corrects what fails the fact check.",
  reach: "none",
  canWait: isPlanned,
  run: (ctx, run, ask) =>
    workStage(ctx, run, (row) => (row.stage === "write" ? write(ctx, row, ask) : correct(ctx, row, ask))),
};
