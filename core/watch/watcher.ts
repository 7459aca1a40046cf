import { troubles } from "../../d1/schema/troubles.ts";
import type { Context, Write } from "../base/context.ts";
import type { Conditional } from "../base/has-work.ts";
import { IS_CURRENT } from "../governance/troubles/troubles.ts";
import { IDLE, type Outcome, type Task, taskSwitch } from "../runs/task.ts";

export const CODE_LIMITS: Task["limits"] = { minutes: 5, runsPerHour: 60, concurrency: 1, cost: 0 };

/** A task that may spend nothing, and that the kill switch does not stop. */
export function watcher(task: Omit<Task, "limits" | "switches">): Task {
  return { ...task, limits: CODE_LIMITS, switches: async () => [taskSwitch(task.name)] };
}

/** Watches one part of the system. */
export interface Check extends Conditional {
  /** Gives the writes that report or end its troubles. */
  look(ctx: Context): Promise<Write>;
}

/** A watcher's run ends as `idle` even when something is broken, so that it is pruned and not audited. */
export async function watchOutcome(ctx: Context): Promise<Outcome> {
  const rows = await ctx.store.pick(troubles, { kind: troubles.kind }, { where: IS_CURRENT, groupBy: [troubles.kind] });
  return rows.length === 0 ? IDLE : { ...IDLE, summary: `Broken now: ${rows.map(({ kind }) => kind).join(", ")}.` };
}
