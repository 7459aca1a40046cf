import { eq, not } from "drizzle-orm";
import { z } from "zod";
import type { Run } from "../../../d1/schema/runs.ts";
import { commitments, REPORT_KINDS, reports } from "../../../d1/schema/watch.ts";
import { type Context, onlyIf, type Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { cockpitUrl, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { pageOf, paging } from "../../base/shapes.ts";
import { today } from "../../base/tallies.ts";
import { addDays } from "../../base/time.ts";
import { mailOperator } from "../../mail/outbound/send.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import type { Outcome } from "../../runs/task.ts";
import type { Facts } from "./facts.ts";
import { operatorText, type Section, sectionsOf } from "./layout.ts";
import { translations } from "./translate.ts";
import { shippedWords, wordsFor } from "./wording.ts";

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
  const words = wordsFor(ctx.settings.language);
  const lines = rows.map(({ dueOn, what, task }) => `${words.by(dueOn)}: ${what} (${task})`);
  return { writes: ctx.store.insert(commitments, rows), section: { heading: words.commitments, lines } };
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

type Report = Pick<typeof reports.$inferSelect, "kind" | "title" | "text">;

interface Contents {
  kind: Report["kind"];
  /** The model's opening, or why there is none. */
  prose: string | Refusal;
  facts: Facts;
  overdue?: string[];
  more: Section[];
}

/** A report in the owner's language. Code words what it can, and the model translates what that quotes in English. */
export async function compose(ctx: Context, run: Run, ask: Ask, contents: Contents): Promise<Report> {
  const { kind, prose, facts, overdue = [], more } = contents;
  const { language, money } = ctx.settings;
  const words = wordsFor(language);
  const sections = sectionsOf(facts, words, money.currency, overdue, more);
  const quiet = prose === NOTHING_HAPPENED;
  const opening = refused(prose) ? `${words.figuresOnly} ${quiet ? words.quiet : prose.message}` : prose;
  const foreign = [
    ...(refused(prose) ? [opening] : []),
    ...(shippedWords(language)
      ? sections.flatMap(({ lines, quotes }) => (quotes ? lines : []))
      : [words[kind], ...sections.flatMap(({ heading, lines }) => [heading, ...lines])]),
  ];
  const isWorthAsking = refused(prose) ? prose.code === "GUARD" || (quiet && facts.waits.length > 0) : true;
  const needsIt = isWorthAsking && foreign.length > 0 && new Intl.Locale(language).language !== "en";
  const translated = needsIt ? await translations(ctx, run, ask, foreign) : undefined;
  const own = (text: string) => translated?.get(text) ?? text;
  const worded = sections.map(({ heading, lines }) => ({ heading: own(heading), lines: lines.map(own) }));
  return { kind, title: `${own(words[kind])} ${today(ctx)}`, text: operatorText(own(opening), worded) };
}

/** Stores a run's one report, and mails it where the operator has an address. */
export function sendReport(ctx: Context, run: Run, report: Report): Write {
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
