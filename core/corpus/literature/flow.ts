import { and, eq, min, type SQL } from "drizzle-orm";
import { type Hit, hits, SERVICES, type Search, type SearchStage, searches } from "../../../d1/schema/literature.ts";
import type { Context, Write } from "../../base/context.ts";
import { refusal } from "../../base/refusal.ts";
import { flowSweep } from "../../work/driver.ts";
import { type Flow, move } from "../../work/flow.ts";

export const SCREENER = "screener";
export const LITERATURE_WATCH = "literature-watch";

export type SearchRow = Omit<Search, "seq" | "ownerId">;

export const searchFlow: Flow<SearchRow, SearchStage> = {
  table: searches,
  stageOf: (row) => row.stage,
  stages: {
    terms: { task: SCREENER },
    search: { task: LITERATURE_WATCH },
    screen: { task: SCREENER },
    fetch: { task: LITERATURE_WATCH },
    rest: { until: (_ctx, row) => row.nextAt },
  },
  moved: refusal("CHANGED", "The search has moved on meanwhile. Look at it again."),
  stuck: {
    kind: "stuck-search",
    words: ({ id, question, stage }) => ({
      title: `The standing search "${question}" is stuck at the stage ${stage}`,
      cure: "Mend the cause and search again. What it has found is kept.",
      actions: [{ label: "Search now", operation: "search_now", input: { id } }],
      urgent: false,
    }),
  },
};

interface Backlog {
  unscreened: boolean;
  /** When the next wanted paper can be fetched. */
  fetchAt: Date | null;
}

/** What a search does next. A service or a paper that has to wait holds up no other. */
export function nextStage(
  { terms, watches, trashedAt }: Pick<Search, "terms" | "watches" | "trashedAt">,
  { unscreened, fetchAt }: Backlog,
  now: Date,
): Pick<Search, "stage" | "nextAt"> {
  if (trashedAt) return { stage: "rest", nextAt: null };
  const searchAt = new Date(Math.min(...SERVICES.map((name) => watches[name].dueAt)));
  if (!terms) return { stage: "terms", nextAt: null };
  if (searchAt <= now) return { stage: "search", nextAt: null };
  if (unscreened) return { stage: "screen", nextAt: null };
  if (fetchAt && fetchAt <= now) return { stage: "fetch", nextAt: null };
  return { stage: "rest", nextAt: fetchAt && fetchAt < searchAt ? fetchAt : searchAt };
}

export const hitsIn = (searchId: string, state: Hit["state"]): SQL | undefined =>
  and(eq(hits.searchId, searchId), eq(hits.state, state));

/** Makes these changes, and takes the search to the stage that then has work. */
export async function goOn(ctx: Context, row: SearchRow, changes: Partial<SearchRow> = {}): Promise<Write> {
  const [unscreened, [wanted]] = await Promise.all([
    ctx.store.pick(hits, { id: hits.id }, { where: hitsIn(row.id, "new"), limit: 1 }),
    ctx.store.pick(hits, { at: min(hits.retryAt) }, { where: hitsIn(row.id, "wanted") }),
  ]);
  const backlog = { unscreened: unscreened.length > 0, fetchAt: wanted?.at ?? null };
  return move(ctx, searchFlow, row, { ...changes, ...nextStage({ ...row, ...changes }, backlog, ctx.now()) });
}

export const searchSweep = flowSweep(searchFlow, { onTime: (ctx, row) => goOn(ctx, row) });
