import { and, eq, getTableColumns, inArray, or } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { audit, owners, switches, tallies } from "../../../d1/schema/desk.ts";
import { allowances, approvals, people } from "../../../d1/schema/governance.ts";
import { batches, charges } from "../../../d1/schema/model.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { runs, steps } from "../../../d1/schema/runs.ts";
import { troubles } from "../../../d1/schema/troubles.ts";
import type { OwnedTable } from "../../../d1/store.ts";
import { type Survivor, Swap } from "../../../d1/swap.ts";
import type { Context } from "../../base/context.ts";

declare module "../../base/parts.ts" {
  interface Parts {
    /** What an area's rows say of the world outside, which a restore does not set back. */
    survivors: (ctx: Context) => Survivor[];
    /** Tables whose surviving rows keep the runs, approvals and troubles that have them as their subject. */
    survivingSubjects: OwnedTable & { id: SQLiteColumn };
  }
}

/** Those of the base, which every area builds on. */
export function baseSurvivors(): Survivor[] {
  const { seq: _, ownerId: __, ...entry } = getTableColumns(audit);
  const tally = { table: tallies, key: [tallies.period, tallies.name] };
  return [
    // Who may do what is never a backup's to say.
    { table: owners, keeps: "table" },
    { table: people, keeps: "table" },
    { table: allowances, keeps: "table" },
    { table: switches, keeps: "rows" },
    { table: audit, keeps: "rows", key: Object.values(entry) },
    { table: approvals, keeps: "rows", where: eq(approvals.kind, "restore") },
    { table: outbox, keeps: "rows" },
    { table: charges, keeps: "rows" },
    // One that only the backup has is long since paid for.
    { table: batches, keeps: "table" },
    // Erasure and retention find a transcript by its row.
    { table: steps, keeps: "rows", key: [steps.key] },
    { ...tally, keeps: "new rows" },
    { ...tally, keeps: "highest", columns: [tallies.used] },
  ];
}

/** The swap of a restore. The run that carries it out stays too. */
export function swapOf(ctx: Context, restore: string, run = ""): Swap {
  const { store, owner } = ctx;
  const declared = ctx.parts("survivors").flatMap((survivors) => survivors(ctx));
  const own = new Swap(owner, restore, declared);
  const subjects = ctx.parts("survivingSubjects").map((table) => store.select(table, table.id, own.stays(table)));
  const isAboutOne = (subject: SQLiteColumn) => or(...subjects.map((ids) => inArray(subject, ids)));
  const showsTrouble = store.exists(troubles, and(eq(troubles.id, approvals.id), isAboutOne(troubles.subject)));
  return new Swap(owner, restore, [
    ...declared,
    { table: runs, keeps: "rows", where: or(eq(runs.id, run), isAboutOne(runs.subject)) },
    { table: troubles, keeps: "rows", where: isAboutOne(troubles.subject) },
    { table: approvals, keeps: "rows", where: or(isAboutOne(approvals.subject), showsTrouble) },
  ]);
}
