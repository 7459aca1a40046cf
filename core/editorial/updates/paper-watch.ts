import { and, eq, isNotNull, isNull, lte, max, ne, not, sql } from "drizzle-orm";
import { type Source, sources } from "../../../d1/schema/corpus.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { type Comparison, comparisons } from "../../../d1/schema/updates.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { claimDaily, today, usedOf } from "../../base/tallies.ts";
import { citesSource } from "../../corpus/citing.ts";
import { IS_CITABLE_PAPER, pagesOf } from "../../corpus/sources.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import { HOPELESS_CODES } from "../../model/ask.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { inHand, queueFollowUp, queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { articleIn, assignmentsOf, revisionsAt } from "../many-articles.ts";
import { callsForUpdate, compare, type Finding } from "./compare.ts";
import { articlesOn, indexArticles, isKeptCurrent } from "./matching.ts";
import { restEnd, startDueUpdates } from "./start.ts";
import { subjectOfPaper } from "./subjects.ts";

const ARTICLES_PER_PAPER = 5;
const PAPERS_PER_RUN = 100;
const COMPARED = "papers-compared";

const IS_NEW = and(rarely(eq(sources.compared, false)), eq(sources.kind, "paper"));
const IS_UNASKED = and(rarely(isNotNull(comparisons.dueAt)), isNull(comparisons.verdict));

const askAbout = (ctx: Context, run: Run, sourceId: string) =>
  queueRun(ctx, run.task, `${sourceId}-${today(ctx)}`, { subject: sourceId });

/** The articles on a paper's subject. Those written after it came had it to choose from. */
async function articlesFor(ctx: Context, paper: Source): Promise<string[]> {
  const subject = subjectOfPaper(paper, (await pagesOf(ctx, paper.id)).join("\n"));
  const lackIt = and(lte(articles.createdAt, paper.retrievedAt), not(citesSource(ctx, paper.id)));
  return (await articlesOn(ctx, subject, lackIt)).slice(0, ARTICLES_PER_PAPER).map(({ id }) => id);
}

/** Finds the articles for each new paper, and queues an ask for each that has any, as far as today has room. */
async function matchPapers(ctx: Context, run: Run): Promise<{ papers: number; asks: number; more: boolean } | Refusal> {
  const { store } = ctx;
  const { papersPerDay } = ctx.settings.updates;
  const hasOlderArticle = store.exists(articles, lte(articles.createdAt, sources.retrievedAt));
  await ctx.commit(
    store.update(sources, { compared: true }, and(IS_NEW, sql`not (${and(IS_CITABLE_PAPER, hasOlderArticle)})`)),
  );
  const room = papersPerDay - (await usedOf(ctx, { name: COMPARED, period: today(ctx) }));
  const selection = { where: IS_NEW, orderBy: sources.seq, limit: PAPERS_PER_RUN };
  const waiting = room > 0 ? await store.all(sources, selection) : [];
  if (waiting.length > 0 && !(await indexArticles(ctx))) return { papers: 0, asks: 0, more: true };

  const full = refusal("DAILY_LIMIT", `Today's ${papersPerDay} papers are compared. Or raise updates.papersPerDay.`);
  let [papers, asks] = [0, 0];
  for (const paper of waiting) {
    if (asks >= room) break;
    const found = await articlesFor(ctx, paper);
    const rows = found.map((articleId) => ({ articleId, sourceId: paper.id, dueAt: ctx.now(), createdAt: ctx.now() }));
    const no = await ctx.commit(
      store.update(sources, { compared: true }, eq(sources.id, paper.id)),
      found.length > 0 && [
        claimDaily(ctx, COMPARED, papersPerDay, full),
        store.insert(comparisons, rows),
        askAbout(ctx, run, paper.id),
      ],
    );
    if (no) return no;
    papers += 1;
    asks += Number(found.length > 0);
  }
  return { papers, asks, more: papers === PAPERS_PER_RUN };
}

const startedWords = (titles: string[]) => titles.map((title) => `Started an update of "${title}".`);

async function look(ctx: Context, run: Run): Promise<Outcome> {
  const matched = await matchPapers(ctx, run);
  if (refused(matched)) return refusedOutcome(ctx, matched);
  const { papers, asks, more } = matched;
  // An ask whose run was stopped, or lost in a restore, gets another once a day.
  const where = and(IS_UNASKED, not(inHand(ctx, comparisons.sourceId)));
  const left = await ctx.store.pick(comparisons, { id: comparisons.sourceId }, { where, limit: PAPERS_PER_RUN });
  // The last of the asks starts the updates, so that papers which came together make one.
  const started = asks > 0 || more ? [] : await startDueUpdates(ctx);
  if (papers + started.length + left.length === 0 && !more) return IDLE;
  const said = papers > 0 ? [`New papers: ${papers}. On the subject of an article: ${asks}.`] : [];
  return {
    state: "done",
    summary: [...said, ...startedWords(started)].join(" ") || "The next run goes on.",
    writes: [left.map(({ id }) => askAbout(ctx, run, id)), more && queueFollowUp(ctx, run)],
  };
}

async function record(ctx: Context, asked: Comparison[], findings: Finding[]): Promise<Write> {
  const { articleId, proposedAt } = comparisons;
  const where = among(
    articleId,
    asked.map((row) => row.articleId),
  );
  const earlier = await ctx.store.pick(
    comparisons,
    { articleId, at: max(proposedAt) },
    { where, groupBy: [articleId] },
  );
  return findings.map((finding, n) => {
    const last = earlier.find((one) => one.articleId === asked[n]?.articleId)?.at;
    const dueAt = finding.verdict === "extends" && last ? restEnd(ctx, last) : ctx.now();
    const set = { ...finding, dueAt: callsForUpdate(finding.verdict) ? dueAt : null };
    return ctx.store.update(comparisons, set, eq(comparisons.seq, asked[n]?.seq ?? 0));
  });
}

function giveUp(ctx: Context, paper: Source, { code, message }: Refusal): Write {
  return [
    ctx.store.update(
      comparisons,
      { verdict: "unread", reason: message, dueAt: null },
      and(IS_UNASKED, eq(comparisons.sourceId, paper.id)),
    ),
    reportTrouble(ctx, {
      kind: "comparison",
      cause: code,
      title: "A new paper could not be compared with your articles",
      detail: `"${paper.title}": ${message}`,
      cure: "Updates lists each such paper with the articles on its subject. Read it, and start an update there if it matters.",
      urgent: false,
    }),
  ];
}

/** Asks about one paper and records the answer. Gives what came of it in words. */
async function settle(ctx: Context, run: Run, ask: Ask, sourceId: string): Promise<string | Refusal> {
  const { store } = ctx;
  const itsOwn = and(IS_UNASKED, eq(comparisons.sourceId, sourceId));
  const [paper, open] = await Promise.all([
    store.one(sources, and(eq(sources.id, sourceId), IS_CITABLE_PAPER)),
    store.all(comparisons, { where: itsOwn, orderBy: comparisons.seq }),
  ]);
  const ids = open.map(({ articleId }) => articleId);
  const current = await store.all(articles, { where: and(rarely(among(articles.id, ids)), isKeptCurrent(ctx)) });
  const pairs = open.flatMap((row) =>
    current.filter(({ id }) => id === row.articleId).map((article) => ({ row, article })),
  );
  // What is left unasked is about a paper or an article that has gone.
  const forget = store.delete(comparisons, itsOwn);
  if (!paper || pairs.length === 0) return (await ctx.commit(forget)) ?? "Nothing is left to compare.";

  const revisionAt = await revisionsAt(
    ctx,
    current.map(({ id, revision }) => [id, revision]),
  );
  const topics = await assignmentsOf(ctx, ids);
  const texts = pairs.map(({ article: { id, revision } }) => ({
    ...articleIn(revisionAt(id, revision)),
    question: topics.get(id)?.question ?? undefined,
  }));
  const findings = await compare(ask, paper, await pagesOf(ctx, paper.id), texts);
  if (refused(findings)) {
    const { code, message } = findings;
    const isHopeless = [...HOPELESS_CODES, "GUARD"].includes(code) || (code === "BAD_ANSWER" && run.failures > 0);
    if (!isHopeless) return findings;
    return (await ctx.commit(giveUp(ctx, paper, findings))) ?? `"${paper.title}" could not be compared: ${message}`;
  }
  const asked = pairs.map(({ row }) => row);
  const verdicts = findings.map(({ verdict }, n) => `"${pairs[n]?.article.title}": ${verdict}.`);
  const no = await ctx.commit(await record(ctx, asked, findings), forget);
  return no ?? [`Compared "${paper.title}".`, ...verdicts].join(" ");
}

async function read(ctx: Context, run: Run, ask: Ask, sourceId: string): Promise<Outcome> {
  const said = await settle(ctx, run, ask, sourceId);
  if (refused(said)) return refusedOutcome(ctx, said);
  const others = await ctx.store.count(comparisons, and(IS_UNASKED, ne(comparisons.sourceId, sourceId)));
  const started = others > 0 ? [] : await startDueUpdates(ctx);
  return { state: "done", summary: [said, ...startedWords(started)].join(" ") };
}

/** A slot only matches, by code. Each paper that has articles gets a run of its own, whose subject it is. */
export const paperWatch: Routine = {
  name: "compare-papers",
  summary:
    "Holds each new paper against the articles on its subject, and starts an update of those that it extends or contradicts.",
  reach: "none",
  canWait: true,
  hasWork: (ctx) => [
    ctx.store.exists(sources, IS_NEW),
    ctx.store.exists(comparisons, lte(comparisons.dueAt, ctx.now())),
  ],
  run: (ctx, run, ask) => (run.subject ? read(ctx, run, ask, run.subject) : look(ctx, run)),
};
