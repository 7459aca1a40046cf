import { and, eq, gt, isNull, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { approvals } from "../../d1/schema/governance.ts";
import { visits } from "../../d1/schema/playbooks.ts";
import type { OwnedTable } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { today } from "../base/tallies.ts";
import { addDays } from "../base/time.ts";
import type { Playbook } from "../runs/playbooks/playbook.ts";
import type { Probe, Work, WorkKind } from "../runs/playbooks/probe.ts";
import { waitingSuggestions } from "./approval.ts";
import { fullInbox } from "./tool.ts";

type Records = OwnedTable & { id: SQLiteColumn };

/** Work that takes the rows of a table in turn. A playbook's `revisit` says how often, and how many a run. */
export interface Round<Table extends Records> extends Omit<WorkKind, "hasWork"> {
  table: Table;
  /** Matches the rows that take part. */
  where(ctx: Context, playbook: Playbook): SQL | undefined;
  /** What the session is told, as JSON. It may read the addresses in it. */
  describe(ctx: Context, rows: Table["$inferSelect"][]): Promise<object>;
  /** The days on which some of these are due again, where that is before their turn. */
  sooner?(ctx: Context, ids: string[]): Promise<Map<string, string>>;
}

const visitOf = (task: string, id: SQLiteColumn) => and(eq(visits.subject, id), eq(visits.task, task));

/** Matches the rows that this task has not been given lately, and about which no suggestion waits. */
export function isUnseen(ctx: Context, { name, revisit }: Playbook, id: SQLiteColumn): SQL | undefined {
  const { store } = ctx;
  const day = today(ctx);
  const rests = and(
    gt(visits.seenOn, addDays(day, -revisit.afterDays)),
    or(isNull(visits.againOn), gt(visits.againOn, day)),
  );
  return and(
    not(store.exists(visits, and(visitOf(name, id), rests))),
    not(store.exists(approvals, and(eq(approvals.subject, id), waitingSuggestions(ctx)))),
  );
}

export function markSeen(ctx: Context, task: string, ids: string[], sooner?: Map<string, string>): Unconditional {
  const rows = ids.map((subject) => ({ task, subject, seenOn: today(ctx), againOn: sooner?.get(subject) ?? null }));
  const set = { seenOn: sql`excluded.seen_on`, againOn: sql`excluded.again_on` };
  return ctx.store.insert(visits, rows, { key: [visits.subject, visits.task], set });
}

export function workOf(described: object, items: string[]): Work {
  return { text: JSON.stringify(described), items, shown: described };
}

export function roundProbe<Table extends Records>(round: Round<Table>): Probe {
  const { name, summary, reach, table } = round;
  const isDue = (ctx: Context, playbook: Playbook) =>
    and(round.where(ctx, playbook), isUnseen(ctx, playbook, table.id));
  return {
    name,
    summary,
    reach,
    hasWorkFor: (ctx, playbook) => ctx.store.exists(table, isDue(ctx, playbook)),
    async find(ctx, _run, playbook) {
      const lastSeen = ctx.store.select(visits, visits.seenOn, visitOf(playbook.name, table.id));
      const rows = await ctx.store.all(table, {
        where: isDue(ctx, playbook),
        orderBy: sql`${lastSeen}, ${table.seq}`,
        limit: playbook.revisit.perRun,
      });
      if (rows.length === 0) return undefined;
      const ids = rows.map(({ id }) => String(id));
      return (await fullInbox(ctx, playbook.name)) ?? workOf(await round.describe(ctx, rows), ids);
    },
    settle: async (ctx, ids, playbook) => markSeen(ctx, playbook.name, ids, await round.sooner?.(ctx, ids)),
  };
}
