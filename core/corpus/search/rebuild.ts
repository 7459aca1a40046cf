import { and, gt, not } from "drizzle-orm";
import { sources } from "../../../d1/schema/corpus.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, refusedOutcome, type Task } from "../../runs/task.ts";
import { pagesOf } from "../sources.ts";
import { reindexSource } from "./indexing.ts";

declare module "../../base/parts.ts" {
  interface Parts {
    /** The ids of sources that an area keeps for itself, and that no search may find. */
    unsearchedSources: (ctx: Context) => Promise<string[]>;
  }
}

const SOURCES_PER_RUN = 100;

/** Each row is replaced by itself, so search keeps working meanwhile. A run's subject is where the run before it stopped. */
export const indexRebuild: Task = {
  name: "search-index",
  summary: {
    en: "Builds the search index again from the stored sources.",
    de: "Baut den Suchindex aus den gespeicherten Quellen neu auf.",
  },
  limits: { minutes: 10, runsPerHour: 3600, concurrency: 1, cost: 0 },
  // It spends and publishes nothing, and an export or erasure finds sources by the index, also while a restore has the desk paused.
  switches: async () => [],
  async execute(ctx, run) {
    const unsearched = await Promise.all(ctx.parts("unsearchedSources").map((idsOf) => idsOf(ctx)));
    const where = and(gt(sources.seq, Number(run.subject)), not(among(sources.id, unsearched.flat())));
    const batch = await ctx.store.all(sources, { where, orderBy: sources.seq, limit: SOURCES_PER_RUN });
    if (batch.length === 0) return IDLE;
    for (const source of batch) {
      const no = await ctx.commit(reindexSource(ctx, source, await pagesOf(ctx, source.id)));
      if (no) return refusedOutcome(ctx, no);
    }
    const more = batch.length === SOURCES_PER_RUN;
    return {
      state: "done",
      summary: `Indexed ${batch.length} sources.${more ? " The next run goes on." : ""}`,
      writes: more && queueRun(ctx, run.task, `after-${run.seq}`, { subject: `${batch.at(-1)?.seq}` }),
    };
  },
};
