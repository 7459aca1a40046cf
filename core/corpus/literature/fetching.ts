import { and, desc, eq, gt, isNull, lte } from "drizzle-orm";
import { sources } from "../../../d1/schema/corpus.ts";
import { type Hit, hits, searches } from "../../../d1/schema/literature.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { cockpitUrl } from "../../base/operation.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import { PATIENCE, retryDelay } from "../../base/retry.ts";
import { after, DAY } from "../../base/time.ts";
import { reportTrouble } from "../../governance/troubles/troubles.ts";
import type { Made } from "../../work/driver.ts";
import { importPaper, type Progress } from "../import/intake.ts";
import { goOn, hitsIn, type SearchRow } from "./flow.ts";
import { fetchOpenText, lookUpPaper, paperIdOf, paperKey } from "./papers.ts";
import { SERVICE_DOWN, SERVICE_ERROR } from "./service.ts";

export const MISSING_TEXTS = "missing-texts";
/** For so long the inbox has a notice about a search's hits. Its page always shows them. */
export const NOTICE_MS = 14 * DAY;
const PAPERS_PER_RUN = 8;
const NAMED_PAPERS = 10;

/** Puts a hit into the library, and says how that went. Unless `atOnce`, it waits a while for a text that is only out of reach. */
export async function addHit(ctx: Context, hit: Hit, { atOnce = false } = {}): Promise<string | Refusal> {
  const note = (set: Partial<Hit>) => ctx.commit(ctx.store.update(hits, set, eq(hits.id, hit.id)));
  const { paper = hit.paper, failure } = await lookUpPaper(ctx, paperIdOf(hit.paper), hit.paper);
  const text = failure ?? (await fetchOpenText(ctx, paper));
  if (refused(text) && [SERVICE_DOWN, SERVICE_ERROR].includes(text.code) && !atOnce) {
    const failures = hit.failures + 1;
    const delay = retryDelay(PATIENCE.fullText, { failures, key: hit.id });
    if (delay !== undefined)
      return (await note({ failures, retryAt: after(ctx.now(), delay), note: text.message })) ?? "waiting";
  }
  const progress = await importPaper(ctx, paper, text, { foundBy: hit.searchId });
  if (refused(progress)) return progress;
  const { sourceId, message } = progress.job;
  const isAbstract = progress.placements[0]?.source.extent === "record";
  const no = await note({
    state: "added",
    paper,
    reason: hit.reason,
    sourceId,
    retryAt: null,
    note: isAbstract ? message : null,
  });
  if (no) return no;
  return sourceId === null
    ? "with a large file that is still being read"
    : isAbstract
      ? "without its full text"
      : "with its full text";
}

/** Tells the editor which of a search's recent papers lack their full text. */
async function tellOfMissingTexts(
  ctx: Context,
  { id, question }: Pick<SearchRow, "id" | "question">,
): Promise<Unconditional> {
  const where = and(
    eq(sources.foundBy, id),
    eq(sources.extent, "record"),
    isNull(sources.replacedBy),
    isNull(sources.trashedAt),
    gt(sources.retrievedAt, after(ctx.now(), -NOTICE_MS)),
  );
  const papers = await ctx.store.pick(sources, { title: sources.title }, { where, orderBy: desc(sources.seq) });
  const more = papers.length > NAMED_PAPERS ? [`and ${papers.length - NAMED_PAPERS} more`] : [];
  return reportTrouble(ctx, {
    kind: MISSING_TEXTS,
    subject: id,
    title: `The standing search "${question}" found papers whose full text could not be fetched`,
    detail: [
      "At most the abstract is stored of:",
      ...papers.slice(0, NAMED_PAPERS).map(({ title }) => title),
      ...more,
    ].join("\n"),
    cure: `An abstract can be cited. If you have the paper, open it in the library and supply its text: ${cockpitUrl(ctx, `searches/${id}`)}`,
    urgent: false,
    expiresAt: after(ctx.now(), NOTICE_MS),
  });
}

/** Completes the hit whose file was too large to read at once, and tells the editor if only its abstract could be stored. */
export async function settleLargeFile(ctx: Context, { job, placements }: Progress): Promise<void> {
  const { paper, foundBy, sourceId, message } = job;
  const search = foundBy && (await ctx.store.one(searches, eq(searches.id, foundBy)));
  if (!search || !paper) return;
  const open = await ctx.store.all(hits, { where: and(hitsIn(search.id, "added"), isNull(hits.sourceId)) });
  const hit = open.find((one) => paperKey(one.paper) === paperKey(paper));
  const isAbstract = placements[0]?.source.extent === "record";
  await ctx.commit(
    hit && ctx.store.update(hits, { sourceId, note: isAbstract ? message : null }, eq(hits.id, hit.id)),
    isAbstract && !search.trashedAt && (await tellOfMissingTexts(ctx, search)),
  );
}

export async function fetchWanted(ctx: Context, row: SearchRow): Promise<Made<SearchRow> | Refusal> {
  const where = and(hitsIn(row.id, "wanted"), lte(hits.retryAt, ctx.now()));
  const results: string[] = [];
  for (const hit of await ctx.store.all(hits, { where, orderBy: hits.seq, limit: PAPERS_PER_RUN })) {
    const result = await addHit(ctx, hit);
    if (refused(result)) return result;
    if (result === "without its full text") await ctx.commit(await tellOfMissingTexts(ctx, row));
    results.push(result);
  }
  const counts = [...Map.groupBy(results, String)].map(([result, some]) => `${some.length} ${result}`);
  return { summary: `Papers: ${counts.join(", ") || "none was due"}.`, handIn: (fresh) => goOn(ctx, fresh) };
}
