import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { batches } from "../../../d1/schema/model.ts";
import { RUN_STATES, type Run, runs, steps, TRIGGERS } from "../../../d1/schema/runs.ts";
import { notFound, operation } from "../../base/operation.ts";
import { refusal } from "../../base/refusal.ts";
import { aName, anId, pageOf, paging, said } from "../../base/shapes.ts";
import { signedPathOf } from "../../base/signatures.ts";
import { BATCH_CODES, IN_BATCH } from "../../model/batches/codes.ts";
import { HURRIED, hurryRuns, lookAtBatches } from "../../model/batches/rows.ts";
import { fromMicro } from "../../model/prices.ts";
import { shortened } from "../../model/transcript.ts";
import { whyWithheld } from "../transcript-access.ts";

const usage = {
  cost: z.int().transform(fromMicro).pipe(z.number()),
  inputTokens: z.int(),
  cachedTokens: z.int(),
  outputTokens: z.int(),
};

export const runSummary = z.object({
  id: z.string(),
  task: z.string(),
  trigger: z.enum(TRIGGERS),
  state: z.enum(RUN_STATES),
  code: z.string().nullable(),
  summary: z.string().nullable(),
  at: z.date().describe("When it was due"),
  startedAt: z.date().nullable(),
  attempt: z.int(),
  durationMs: z.int().nullable(),
  ...usage,
});

function withDuration(run: Run): Run & { durationMs: number | null } {
  return { ...run, durationMs: run.startedAt && run.endedAt && run.endedAt.getTime() - run.startedAt.getTime() };
}

export const listRuns = operation({
  name: "run_list",
  summary: "List runs, newest first, with outcome, duration, tokens and cost.",
  callers: ["operator"],
  reads: true,
  input: z.object({ task: aName.optional(), state: z.enum(RUN_STATES).optional(), ...paging }),
  output: pageOf(runSummary),
  async run(ctx, { task, state, ...page }) {
    const { items, next } = await ctx.store.page(
      runs,
      page,
      and(task ? eq(runs.task, task) : undefined, state && eq(runs.state, state)),
    );
    return { items: items.map(withDuration), next };
  },
});

const step = z.object({
  seq: z.int(),
  kind: z.enum(steps.kind.enumValues),
  name: z.string(),
  result: z.string(),
  at: z.date(),
  ms: z.int(),
  ...usage,
  /** What was said, as JSON in which long texts are cut short. */
  said: z.string().optional(),
  /** A short-lived link to the whole of it. */
  link: z.string().optional(),
});

export const showRun = operation({
  name: "run_show",
  summary: "Show one run: its outcome, the document versions it used, and its model turns and tool calls in order.",
  callers: ["operator"],
  reads: true,
  input: z.object({
    id: anId,
    transcript: z.boolean().default(false).describe("Include what was said in each step"),
    ...paging,
  }),
  output: runSummary.extend({
    subject: z.string().nullable(),
    note: z.string().nullable().describe("What it left for the operator"),
    documents: z.record(z.string(), z.int()),
    steps: z.array(step),
    withheld: z.string().optional().describe("Why the steps come without what was said"),
    next: z.int().nullable(),
  }),
  async run(ctx, { id, transcript, cursor = 0, limit }) {
    const run = await ctx.store.one(runs, eq(runs.id, id));
    if (!run) return notFound("run", id);
    const rows = await ctx.store.all(steps, {
      where: and(eq(steps.runId, id), gt(steps.seq, cursor)),
      orderBy: steps.seq,
      limit: limit + 1,
    });
    const page = rows.slice(0, limit);
    const told = async (row: (typeof rows)[number]) => ({
      ...row,
      said: await (await ctx.files.get(row.key))?.text().then(shortened),
      link: await signedPathOf(ctx, row.key),
    });
    const next = rows.length > limit ? (page.at(-1)?.seq ?? null) : null;
    const withheld = transcript ? await whyWithheld(ctx, run) : undefined;
    const shown = transcript && !withheld ? await Promise.all(page.map(told)) : page;
    return { ...withDuration(run), steps: shown, withheld, next };
  },
});

export const stopRun = operation({
  name: "run_stop",
  summary: "Stop one run. Its sandbox is destroyed.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const run = await ctx.store.one(runs, eq(runs.id, id));
    if (!run) return notFound("run", id);
    if (run.endedAt) return refusal("ENDED", `This run has ended: ${run.state}.`);
    const now = ctx.now();
    const never = {
      state: "stopped",
      code: "STOPPED",
      summary: "An operator stopped it.",
      dueAt: null,
      endedAt: now,
    } as const;
    const no = await ctx.commit(
      ctx.store.update(runs, never, and(eq(runs.id, id), eq(runs.state, "queued"))),
      ctx.store.update(runs, { stopRequested: true, dueAt: now }, and(eq(runs.id, id), eq(runs.state, "running"))),
      { to: "task", task: run.task },
      run.code === IN_BATCH && [lookAtBatches(ctx, eq(batches.runId, id)), { to: "owner" }],
    );
    return (
      no ?? {
        message: run.state === "queued" ? "Stopped before it began." : "It is told to stop, which takes a few seconds.",
      }
    );
  },
});

export const hurryRun = operation({
  name: "run_hurry",
  summary: "Have a run that waits for a batch ask directly, at the full price.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const run = await ctx.store.one(runs, eq(runs.id, id));
    if (!run) return notFound("run", id);
    if (run.state !== "queued" || !BATCH_CODES.includes(run.code ?? ""))
      return refusal("NOT_WAITING", `This run waits for no batch. It is ${run.state}.`);
    return (await ctx.commit(hurryRuns(ctx, eq(runs.id, id)))) ?? { message: HURRIED };
  },
});
