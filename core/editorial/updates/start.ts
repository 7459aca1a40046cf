import { and, eq, isNotNull, lte, not, or, sql } from "drizzle-orm";
import { sources } from "../../../d1/schema/corpus.ts";
import { type Assignment, articles, assignments, type NewEvidence } from "../../../d1/schema/editorial.ts";
import { type Comparison, comparisons } from "../../../d1/schema/updates.ts";
import { among, rarely } from "../../../d1/store.ts";
import { type Context, type Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { IS_CITABLE_PAPER } from "../../corpus/sources.ts";
import { findArticle } from "../articles.ts";
import { assignmentsOf } from "../many-articles.ts";
import { findAssignment, UNDER_WAY } from "../pipeline/assignments.ts";
import { advance } from "../pipeline/moves.ts";
import { papersRefusal } from "../pipeline/topics.ts";
import { isKeptCurrent } from "./matching.ts";

/** As many as the researcher reads well in one run. */
export const PAPERS_PER_UPDATE = 6;
const WAITING_READ = 1000;

export const IS_UPDATE = and(UNDER_WAY, isNotNull(assignments.newEvidence));

/** What the researcher and the writer are asked to do, in the place of an editor's note. */
function noteOn(evidence: NewEvidence[]): string {
  const lines = evidence.map(({ source, verdict, reason, claim }) =>
    [`- ${source} ${verdict} it.`, reason, claim && `The article says: "${claim}"`].filter(Boolean).join(" "),
  );
  return ["This article is published, and there is new evidence. Bring it up to date.", ...lines].join("\n");
}

function entering(ctx: Context, row: Assignment, evidence: NewEvidence[]): Write | Refusal {
  const [note, papers] = [noteOn(evidence), evidence.map(({ source }) => source)];
  const sentBack = { note, revision: row.revision ?? 0, research: { papers }, byCode: true as const };
  const event = { type: "outdated", rounds: ctx.settings.articles.correctionRounds } as const;
  const moves = advance(ctx, row, event, { newEvidence: evidence, wish: note, sentBack });
  if (refused(moves)) return moves;
  const own = eq(comparisons.articleId, row.articleId ?? "");
  return [
    moves,
    ctx.store.update(
      comparisons,
      { proposedAt: ctx.now(), dueAt: null },
      and(own, among(comparisons.sourceId, papers)),
    ),
    ctx.store.update(
      comparisons,
      { dueAt: restEnd(ctx, ctx.now()) },
      and(own, eq(comparisons.verdict, "extends"), isNotNull(comparisons.dueAt)),
    ),
  ];
}

/** From when papers that only extend an article start another update of it. */
export function restEnd(ctx: Context, lastUpdate: Date): Date {
  return after(lastUpdate, ctx.settings.updates.restDays * DAY);
}

/** Sends a published article to the researcher and the writer with new sources. A person approves the result. */
export async function startUpdate(ctx: Context, id: string, evidence: NewEvidence[]): Promise<Write | Refusal> {
  const [article, row] = await Promise.all([findArticle(ctx, id), findAssignment(ctx, id)]);
  if (refused(article)) return article;
  if (refused(row)) return row;
  if (row.desk === "interviews")
    return refusal("WRONG_STAGE", "No model rewrites an interview that was confirmed. Edit it yourself.");
  if (row.stage !== "cleared" || !isPublished(article))
    return refusal(
      "WRONG_STAGE",
      `"${row.title}" is not published, or a change to it is under way. Finish that first.`,
    );
  const papers = evidence.map(({ source }) => source);
  return (await papersRefusal(ctx, papers)) ?? entering(ctx, row, evidence);
}

const isPublished = ({ state }: { state: string }) => state === "live" || state === "queued";

export function evidenceIn(found: Comparison[]): NewEvidence[] {
  return found.map(({ sourceId, verdict, reason, claim, quote }) => ({
    source: sourceId,
    verdict: verdict === "contradicts" ? verdict : "extends",
    reason,
    claim: claim ?? undefined,
    quote: quote ?? undefined,
  }));
}

const contradicts = ({ verdict }: Comparison) => Number(verdict === "contradicts");

/** The papers of each update that there is room for. Contradictions come first, and then what has waited longest. */
export function updatesOf(waiting: Comparison[], room: number): Comparison[][] {
  const urgentFirst = waiting.toSorted((a, b) => contradicts(b) - contradicts(a) || a.seq - b.seq);
  return [...Map.groupBy(urgentFirst, ({ articleId }) => articleId).values()]
    .slice(0, Math.max(0, room))
    .map((found) => found.slice(0, PAPERS_PER_UPDATE));
}

/** Closes the findings that can no longer lead to an update, since the article has gone or cites the paper, or that has gone. */
function closeMoot(ctx: Context): Write {
  const { store } = ctx;
  const lacksPaper = sql`${comparisons.sourceId} not in (select value from json_each(${articles.cites}))`;
  const article = store.exists(articles, and(eq(articles.id, comparisons.articleId), isKeptCurrent(ctx), lacksPaper));
  const paper = store.exists(sources, and(rarely(eq(sources.id, comparisons.sourceId)), IS_CITABLE_PAPER));
  const isMoot = or(not(article), not(paper));
  return store.update(comparisons, { dueAt: null }, and(lte(comparisons.dueAt, ctx.now()), isMoot));
}

/** Starts the updates that are due, as far as `updates.open` has room. Gives the titles of their articles. */
export async function startDueUpdates(ctx: Context): Promise<string[]> {
  const { store } = ctx;
  await ctx.commit(closeMoot(ctx));
  const isOpen = and(rarely(isNotNull(comparisons.dueAt)), isNotNull(comparisons.verdict));
  const [open, underWay] = await Promise.all([
    store.all(comparisons, { where: isOpen, orderBy: comparisons.dueAt, limit: WAITING_READ }),
    store.count(assignments, IS_UPDATE),
  ]);
  const ids = open.flatMap(({ articleId, dueAt }) => (dueAt && dueAt <= ctx.now() ? articleId : []));
  if (ids.length === 0) return [];
  const [rows, published, citable] = await Promise.all([
    assignmentsOf(ctx, ids),
    store.all(articles, { where: and(among(articles.id, ids), among(articles.state, ["live", "queued"])) }),
    store.pick(
      sources,
      { id: sources.id },
      {
        where: and(
          among(
            sources.id,
            open.map((one) => one.sourceId),
          ),
          IS_CITABLE_PAPER,
        ),
      },
    ),
  ]);
  const ready = new Set(published.flatMap(({ id }) => (rows.get(id)?.stage === "cleared" ? id : [])));
  const usable = new Set(citable.map(({ id }) => id));
  const waiting = open.filter(({ articleId, sourceId }) => ready.has(articleId) && usable.has(sourceId));

  const started: string[] = [];
  for (const found of updatesOf(waiting, ctx.settings.updates.open - underWay)) {
    const row = rows.get(found[0]?.articleId ?? "");
    const writes = row && entering(ctx, row, evidenceIn(found));
    // An article that has changed in this moment keeps its findings for the next run.
    if (row && !refused(writes) && !(await ctx.commit(writes))) started.push(row.title);
  }
  return started;
}
