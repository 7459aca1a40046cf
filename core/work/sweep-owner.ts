import { and, eq, getTableColumns, getTableName, lte } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { countingStatements } from "../../d1/budget.ts";
import type { TroubleRow } from "../../d1/schema/troubles.ts";
import type { OwnedTable } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { thoseWithWork } from "../base/has-work.ts";
import { logError } from "../base/log.ts";
import type { Sweep } from "../base/parts.ts";
import { after, MINUTE } from "../base/time.ts";
import { currentTroubles, endItems, reportTrouble } from "../governance/troubles/troubles.ts";
import { alertDirectly, TICK_ERROR, tickError } from "./tick-trouble.ts";

// One sweep's result is often due for the next: a failed effect becomes a trouble, and that an alert.
const ROUNDS = 4;
const ROWS_PER_ROUND = 50;
/** Past this each sweep takes only one more row, which keeps an invocation below 500 of its 1,000 queries. */
const STATEMENT_BUDGET = 300;

/** Such as `outbox.due_at`. */
export const sweepName = ({ due }: Sweep): string => `${getTableName(due.table)}.${toSnakeCase(due.name)}`;

/** Runs the parts of a tick so that none can stop another, and keeps the record of those that throw. */
export class Supervisor {
  readonly #ctx: Context;
  readonly #known: TroubleRow[];
  /** The parts that have thrown, as a whole or on a row. */
  readonly failed = new Set<string>();

  private constructor(ctx: Context, known: TroubleRow[]) {
    this.#ctx = ctx;
    this.#known = known;
  }

  static async of(ctx: Context): Promise<Supervisor> {
    return new Supervisor(ctx, await currentTroubles(ctx, TICK_ERROR));
  }

  /** `item` names the row that the work is about, and `onFailure` is written with the report. */
  async attempt(part: string, work: () => Promise<unknown>, item = "", onFailure?: () => Unconditional): Promise<void> {
    const ctx = this.#ctx;
    try {
      await work();
    } catch (error) {
      logError("tick", error, { owner: ctx.owner, part });
      this.failed.add(part);
      await ctx.commit(reportTrouble(ctx, tickError(ctx, part, error, item)), onFailure);
      return;
    }
    const failedBefore = this.#known.find(({ subject, items }) => subject === part && items[item]);
    if (failedBefore) await ctx.commit(endItems(ctx, failedBefore, [item]));
  }
}

async function sweepRows(ctx: Context, sweep: Sweep, supervisor: Supervisor, spent: () => boolean): Promise<void> {
  const { due, each } = sweep;
  if (!each) return;
  const table = due.table as OwnedTable;
  const [field = ""] = Object.entries(getTableColumns(table)).find(([, column]) => column === due) ?? [];
  const isDue = lte(due, ctx.now());
  for (const row of await ctx.store.all(table, { where: isDue, orderBy: due, limit: ROWS_PER_ROUND })) {
    // A row that throws goes to the back, or enough of them would keep all others from their turn.
    const putOff = () =>
      ctx.store.update(table, { [field]: after(ctx.now(), MINUTE) }, and(eq(table.seq, row.seq), isDue));
    await supervisor.attempt(sweepName(sweep), () => each(ctx, row), String(row.seq), putOff);
    if (spent()) return;
  }
}

async function sweepRounds(ctx: Context, supervisor: Supervisor, spent: () => boolean): Promise<void> {
  const sweeps = ctx.parts("sweeps").map((sweep) => ({
    ...sweep,
    hasWork: () => [ctx.store.exists(sweep.due.table as OwnedTable, lte(sweep.due, ctx.now()))],
  }));
  for (let round = 0; round < ROUNDS && !(round > 0 && spent()); round++) {
    const sound = sweeps.filter((sweep) => !supervisor.failed.has(sweepName(sweep)));
    const due = await thoseWithWork(ctx, sound);
    if (due.length === 0) return;
    for (const sweep of due)
      await supervisor.attempt(sweepName(sweep), async () => {
        await sweep.advance(ctx);
        await sweepRows(ctx, sweep, supervisor, spent);
      });
  }
}

/**
 * Advances what is due for one owner, and says whether it ran out of queries.
 * `first` is done before that, and can say that there is no need to go on.
 */
export function sweepOwner(ctx: Context, first?: (supervisor: Supervisor) => Promise<boolean>): Promise<boolean> {
  return countingStatements(async (sent) => {
    const spent = () => sent() >= STATEMENT_BUDGET;
    const supervisor = await Supervisor.of(ctx);
    if ((await first?.(supervisor)) ?? true) await sweepRounds(ctx, supervisor, spent);
    if (supervisor.failed.size > 0) await alertDirectly(ctx, [...supervisor.failed]);
    return spent();
  });
}
