import { and, eq, gte, isNotNull, lte, or, type SQL, sql } from "drizzle-orm";
import { documents } from "../../d1/schema/desk.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import type { Relief } from "../base/waiting.ts";
import { current, endTroublesWhere } from "../governance/troubles/troubles.ts";
import { failureOf } from "./failures.ts";
import { playbookPath } from "./playbooks/playbook.ts";

/** Matches each task's last run, if that is a slot which did not get its work done for one of these reasons. */
export function skippedSlots(ctx: Context, codes: string[]): SQL | undefined {
  const ofItsTask = sql`later.owner_id = ${runs.ownerId} and later.task = ${runs.task}`;
  return and(
    among(runs.state, ["skipped", "stopped"]),
    sql`${runs.seq} = (select max(later.seq) from ${runs} as later where ${ofItsTask})`,
    eq(runs.trigger, "schedule"),
    among(runs.code, codes),
  );
}

function endFailuresIfGone(ctx: Context, task: string): Unconditional {
  const playbook = ctx.store.exists(
    documents,
    and(eq(documents.current, true), eq(documents.path, playbookPath(task))),
  );
  return endTroublesWhere(ctx, and(current(failureOf(task)), sql`not ${playbook}`), "obsolete");
}

/** Makes the runs due that wait for this. They lose their reason, which may no longer be true. */
export function resumeRuns(ctx: Context, { codes = [], task, catchUpSince }: Relief): Unconditional {
  const { store } = ctx;
  const due = { code: null, summary: null, notBefore: ctx.now(), dueAt: ctx.now() };
  const relieved = or(among(runs.code, codes), task ? and(eq(runs.task, task), isNotNull(runs.code)) : undefined);
  return [
    store.update(runs, due, and(eq(runs.state, "queued"), relieved)),
    // Its message may have been lost while the switch was off.
    store.update(runs, { dueAt: ctx.now() }, and(eq(runs.state, "queued"), lte(runs.notBefore, ctx.now()))),
    catchUpSince &&
      store.update(
        runs,
        { ...due, state: "queued", endedAt: null },
        and(skippedSlots(ctx, codes), gte(runs.endedAt, catchUpSince)),
      ),
    task !== undefined && endFailuresIfGone(ctx, task),
  ];
}
