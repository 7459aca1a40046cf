import { and, eq, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import { sources } from "../../../d1/schema/corpus.ts";
import { articles } from "../../../d1/schema/editorial.ts";
import { BEARINGS, type Comparison, comparisons } from "../../../d1/schema/updates.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { newId } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { localTime } from "../../base/time.ts";
import { librarySource } from "../../corpus/sources.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { findArticle } from "../articles.ts";
import { assignmentsOf } from "../many-articles.ts";
import { IS_FROM_WEB, PAGE_WATCH } from "./page-watch.ts";
import { evidenceIn, PAPERS_PER_UPDATE, startUpdate, updatesOf } from "./start.ts";

const STANDINGS = ["unasked", "noted", "waiting", "under-way", "included", "left-out"] as const;

export const SHOWN = ["related", "waiting", "all"] as const;
const FILTERS = {
  related: sql`${comparisons.verdict} is not 'unrelated'`,
  waiting: rarely(isNotNull(comparisons.dueAt)),
  all: undefined,
};

const listed = z.object({
  articleId: z.string(),
  article: z.string(),
  sourceId: z.string(),
  paper: z.string(),
  verdict: z.enum([...BEARINGS, "unread"]).nullable(),
  reason: z.string(),
  claim: z.string().nullable(),
  quote: z.string().nullable(),
  standing: z.enum(STANDINGS).describe("What became of it. `noted` calls for no update"),
  waits: z.string().nullable().describe("Why its update has not started"),
  createdAt: z.date(),
});

function causeToWait(ctx: Context, dueAt: Date, isBusy: boolean): string {
  const { timeZone, updates } = ctx.settings;
  if (dueAt > ctx.now())
    return `The article was updated lately. The next update starts on ${localTime(dueAt, timeZone).day}.`;
  if (isBusy) return "Another change to the article is under way.";
  return `It starts within an hour of there being room: updates.open allows ${updates.open} at a time.`;
}

async function described(ctx: Context, rows: Comparison[]): Promise<z.input<typeof listed>[]> {
  const [articleIds, sourceIds] = [rows.map((row) => row.articleId), rows.map((row) => row.sourceId)];
  const [written, papers, assignments] = await Promise.all([
    ctx.store.all(articles, { where: rarely(among(articles.id, articleIds)) }),
    ctx.store.all(sources, { where: rarely(among(sources.id, sourceIds)) }),
    assignmentsOf(ctx, articleIds),
  ]);
  return rows.flatMap((row) => {
    const [article, paper] = [
      written.find(({ id }) => id === row.articleId),
      papers.find(({ id }) => id === row.sourceId),
    ];
    if (!article || !paper) return [];
    const assignment = assignments.get(article.id);
    const standings: [(typeof STANDINGS)[number], unknown][] = [
      ["under-way", assignment?.newEvidence?.some(({ source }) => source === paper.id)],
      ["included", article.sourceIds.includes(paper.url ?? paper.id)],
      ["unasked", row.verdict === null],
      ["waiting", row.dueAt],
      ["left-out", row.proposedAt],
    ];
    const [standing = "noted"] = standings.find(([, holds]) => holds) ?? [];
    const waits =
      standing === "waiting" && row.dueAt ? causeToWait(ctx, row.dueAt, assignment?.stage !== "cleared") : null;
    return { ...row, article: article.title, paper: paper.title, standing, waits };
  });
}

export const listUpdates = operation({
  name: "update_list",
  summary: "List what new papers mean for your articles, newest first, and what became of each.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    article: anId.optional().describe("Only for this article, by its id or slug"),
    show: z
      .enum(SHOWN)
      .default("related")
      .describe("`related` leaves out what is unrelated. `waiting` has yet to be compared, or to start its update"),
    ...paging,
  }),
  output: pageOf(listed),
  async run(ctx, { article, show, ...page }) {
    const row = article === undefined ? undefined : await findArticle(ctx, article);
    if (refused(row)) return row;
    const where = and(row && eq(comparisons.articleId, row.id), FILTERS[show]);
    const { items, next } = await ctx.store.page(comparisons, page, where);
    return { items: await described(ctx, items), next };
  },
});

export const beginUpdate = operation({
  name: "update_start",
  summary:
    "Have a published article brought up to date now, with the papers that you name or those that wait. A person approves the result.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({
    id: anId.describe("The article's id or slug"),
    papers: z
      .array(anId)
      .max(PAPERS_PER_UPDATE)
      .default([])
      .describe("Source ids. Without any, those that wait for it"),
  }),
  output: said,
  async run(ctx, { id, papers }) {
    const row = await findArticle(ctx, id);
    if (refused(row)) return row;
    const found = await ctx.store.all(comparisons, { where: eq(comparisons.articleId, row.id) });
    const waiting = found.filter(({ verdict, dueAt }) => verdict && dueAt);
    const named = [...new Set(papers)].flatMap((source) => {
      const known = evidenceIn(found.filter(({ sourceId, quote }) => sourceId === source && quote));
      return known.length > 0 ? known : [{ source, verdict: "extends" as const, reason: "" }];
    });
    const evidence = named.length > 0 ? named : evidenceIn(updatesOf(waiting, 1).flat());
    if (evidence.length === 0)
      return refusal("INVALID_INPUT", "No paper waits for this article. Name the sources to work in.").at("papers");
    const writes = await startUpdate(ctx, row.id, evidence);
    const message = `The update of "${row.title}" has started. It comes to the inbox after its fact check.`;
    return refused(writes) ? writes : ((await ctx.commit(writes)) ?? { message });
  },
});

export const rereadSource = operation({
  name: "source_reread",
  summary: "Read a cited web page again now, and look for the words that articles quote from it.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const source = await librarySource(ctx, id);
    if (refused(source)) return source;
    if ((await ctx.store.count(sources, and(eq(sources.id, id), IS_FROM_WEB))) === 0)
      return refusal(
        "INVALID_INPUT",
        `"${source.title}" came as a file or by its DOI, so it has no page to read again.`,
      );
    const no = await ctx.commit(
      ctx.store.update(sources, { rereadAt: ctx.now() }, eq(sources.id, id)),
      queueRun(ctx, PAGE_WATCH, newId("reread")),
    );
    return no ?? { message: "It is being read again. What is wrong with it shows in the inbox." };
  },
});
