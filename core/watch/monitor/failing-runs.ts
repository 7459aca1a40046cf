import { and, desc, eq, getTableColumns, gt, gte, isNotNull, lt, or, type SQL, sql } from "drizzle-orm";
import { assignments } from "../../../d1/schema/editorial.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { runFailures } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { restart } from "../../editorial/pipeline/moves.ts";
import { outageOf, troubleOf } from "../../governance/approvals/escalations.ts";
import { PUBLISHER } from "../../publish/queue.ts";
import type { RunEnding } from "../../runs/conclude.ts";
import { anyKnown, type Check, clearFault, setFaults } from "../faults.ts";
import { judgeFailures, OUTAGES, type SeenFailure } from "./failure-rules.ts";

const AT_ONCE = 500;
const RECENT_APPROVALS = 200;
const RESUMED = 200;

/** Puts every failed attempt on record, for the patrol to see whether anything comes of it. */
export const noteFailure: RunEnding = async (ctx, { id, task, subject }, { state, code, outcome }) => {
  if (outcome.state !== "failed") return undefined;
  const handled = state === "failed" && outcome.handled === true;
  const set = { runId: id, code: code ?? "FAILED", handled, lastAt: ctx.now() };
  const key = [runFailures.task, runFailures.subject];
  return ctx.store.insert(runFailures, { ...set, task, subject: subject ?? "", since: ctx.now() }, { key, set });
};

/** When a run that needed what fails with this code last succeeded. */
async function lastGotPast(ctx: Context, code: string): Promise<Date> {
  const usedSandbox = or(isNotNull(runs.grant), eq(runs.task, PUBLISHER));
  const neededIt = code === "MODEL_UNAVAILABLE" ? gt(runs.outputTokens, 0) : usedSandbox;
  return (await ctx.store.one(runs, and(eq(runs.state, "done"), neededIt), desc(runs.seq)))?.endedAt ?? new Date(0);
}

function endedWellSince({ store }: Context): SQL {
  const sameWork = and(eq(runs.task, runFailures.task), eq(sql`coalesce(${runs.subject}, '')`, runFailures.subject));
  return store.exists(
    runs,
    and(sameWork, gte(runs.startedAt, runFailures.lastAt), among(runs.state, ["done", "idle"])),
  );
}

async function seenFailures(ctx: Context): Promise<SeenFailure[]> {
  const { store } = ctx;
  const summary = store.select(
    runs,
    runs.summary,
    and(eq(runs.id, runFailures.runId), eq(runs.code, runFailures.code)),
  );
  const fields = {
    ...getTableColumns(runFailures),
    summary: sql<string | null>`${summary}`,
    mended: endedWellSince(ctx).mapWith(Boolean),
  };
  const newest = { orderBy: desc(approvals.seq), limit: RECENT_APPROVALS };
  const [rows, raised] = await Promise.all([
    store.pick(runFailures, fields, { orderBy: runFailures.seq, limit: AT_ONCE }),
    store.pick(approvals, { about: approvals.subject, at: approvals.createdAt }, newest),
  ]);
  const codes = Object.keys(OUTAGES).filter((code) => rows.some((row) => row.code === code));
  const gotPast = new Map(await Promise.all(codes.map(async (code) => [code, await lastGotPast(ctx, code)] as const)));
  return rows.map((row) => ({
    ...row,
    inInbox: !!row.subject && raised.some(({ about, at }) => at >= row.since && about.split(":").includes(row.subject)),
    inOutage: (gotPast.get(row.code) ?? Infinity) < row.lastAt,
  }));
}

/** Starts the stages again whose runs an outage has worn out. */
async function resumeStages(ctx: Context, code: string): Promise<void> {
  const wornOut = ctx.store.exists(runs, and(eq(runs.id, assignments.runId), eq(runs.code, code)));
  const where = and(isNotNull(assignments.stuck), wornOut);
  for (const row of await ctx.store.all(assignments, { where, limit: RESUMED })) await ctx.commit(restart(ctx, row));
}

/** A failure that is neither mended nor with a person in time is one alert, which lasts until the work ends well. */
export const checkFailingRuns: Check = {
  hasWork: (ctx) => [ctx.store.exists(runFailures), anyKnown(ctx, outageOf(""))],
  async look(ctx, known) {
    const now = ctx.now();
    const { over, faults } = judgeFailures(await seenFailures(ctx), known, now);
    const ended = Object.keys(OUTAGES).filter(
      (code) => known.has(outageOf(code)) && !faults.some(({ subject }) => subject === outageOf(code)),
    );
    for (const code of ended) await resumeStages(ctx, code);
    const seqs = over.map(({ seq }) => seq);
    return [
      over.length > 0 && ctx.store.delete(runFailures, and(among(runFailures.seq, seqs), lt(runFailures.lastAt, now))),
      ended.map((code) => clearFault(ctx, known, outageOf(code))),
      setFaults(ctx, known, troubleOf(""), faults),
    ];
  },
};
