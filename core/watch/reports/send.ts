import { eq, not } from "drizzle-orm";
import { z } from "zod";
import type { Run } from "../../../d1/schema/runs.ts";
import { commitments, REPORT_KINDS, reports } from "../../../d1/schema/watch.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { cockpitUrl, operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { pageOf, paging } from "../../base/shapes.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { mailOperator } from "../../mail/outbound/send.ts";
import type { Outcome } from "../../runs/task.ts";
import type { Section } from "./layout.ts";

const MAX_COMMITMENTS = 3;

export const namedCommitments = z
  .array(
    z.object({
      what: z.string().trim().min(1).max(300).describe("What will have been done"),
      task: z.string().describe("The task whose next successful run does it"),
      inDays: z.int().min(0).max(14).describe("0 is by the end of today"),
    }),
  )
  .describe("At most three. Usually none");
type Named = z.infer<typeof namedCommitments>;

export function commitmentFaults(named: Named, tasks: string[]): string[] {
  return [
    ...(named.length > MAX_COMMITMENTS ? ["There are too many commitments."] : []),
    ...named.filter(({ task }) => !tasks.includes(task)).map(({ task }) => `${task} is not among the tasks.`),
  ];
}

/** A report's commitments: their rows, and their place in its text. */
export function takeOn(ctx: Context, run: Run, named: Named): { writes: Write; section: Section } {
  const rows = named.map(({ what, task, inDays }, n) => ({
    id: idOf("cm", run.id, `${n}`),
    what,
    task,
    dueOn: addDays(today(ctx), inDays),
    createdAt: ctx.now(),
  }));
  const lines = rows.map(({ dueOn, what, task }) => `By ${dueOn}: ${what} (${task})`);
  return { writes: ctx.store.insert(commitments, rows), section: ["Commitments", lines] };
}

export const NOTHING_HAPPENED = refusal("NO_WORK", "Nothing ran, and nothing is overdue.");

/** The outcome of a run that has sent its report, with this prose or for this reason without. */
export function reported(prose: unknown): Outcome {
  return refused(prose)
    ? { state: "done", code: "FIGURES_ONLY", summary: `The figures went out alone. ${prose.message}` }
    : { state: "done", summary: "The report went out." };
}

export async function wasSent(ctx: Context, run: Run): Promise<boolean> {
  return (await ctx.store.count(reports, eq(reports.runId, run.id))) > 0;
}

/** Stores a run's one report, and mails it where the operator has an address. */
export function sendReport(
  ctx: Context,
  run: Run,
  report: Pick<typeof reports.$inferSelect, "kind" | "title" | "text">,
): Write {
  const subject = `${ctx.settings.site.name}: ${report.title}`;
  return [
    onlyIf(not(ctx.store.exists(reports, eq(reports.runId, run.id))), "SENT", "This run has sent its report."),
    ctx.store.insert(reports, { ...report, runId: run.id, createdAt: ctx.now() }),
    mailOperator(ctx, { key: `report:${run.id}`, subject, text: `${report.text}\n\n${cockpitUrl(ctx, "worklist")}` }),
  ];
}

export const listReports = operation({
  name: "report_list",
  summary: "List the daily reports and weekly summaries, newest first, as the operator got them.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({
      title: z.string(),
      kind: z.enum(REPORT_KINDS),
      runId: z.string(),
      createdAt: z.date(),
      text: z.string(),
    }),
  ),
  run: (ctx, input) => ctx.store.page(reports, input),
});
