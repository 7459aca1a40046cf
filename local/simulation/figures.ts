import { askSql } from "../sql.ts";
import type { Clock } from "./clock.ts";
import { billOf, totalOf } from "./judge/money.ts";
import { liveArticles } from "./judge/site.ts";
import type { World } from "./world/world.ts";

/** The totals so far. Runs that found no work are counted too. */
export interface Figures {
  runs: number;
  sandbox_starts: number;
  model_calls: number;
  cost: number;
  mails_sent: number;
  articles_live: number;
  faults_injected: number;
}

/** Gives the totals whenever it is called. That has to be before idle runs are pruned, or they go uncounted. */
export function figuresOf({ stack, ledger, settings }: World, clock: Clock): () => Promise<Figures> {
  const runs = new Set<string>();
  let countedAt = 0;
  return async () => {
    const recent = "select id from runs where started_at >= ?";
    for (const { id } of await askSql<{ id: string }>(stack.runtime.fetch, recent, [countedAt])) runs.add(id);
    countedAt = clock.now;
    return {
      runs: runs.size,
      sandbox_starts: stack.boxes.started(),
      model_calls: ledger.modelCalls.length,
      cost: totalOf(billOf(ledger, settings)),
      mails_sent: ledger.mails.length,
      articles_live: liveArticles(ledger).length,
      faults_injected: clock.struck.length,
    };
  };
}
