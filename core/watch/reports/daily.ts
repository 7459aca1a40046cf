import { z } from "zod";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context, Write } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { today } from "../../base/tallies.ts";
import { publishReport } from "../../publish/activity.ts";
import { destinationOf } from "../../publish/targets/destination.ts";
import type { Routine } from "../../runs/playbooks/routine.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { refusedOutcome } from "../../runs/task.ts";
import { tasksOf } from "../../runs/tasks.ts";
import { type WorklistItem, worklistOf } from "../worklist/worklist.ts";
import { countedOf, factsOf, hasNews, isQuiet, type PublicFacts, switchedOn } from "./facts.ts";
import { publicPage } from "./layout.ts";
import { askForProse } from "./prose.ts";
import {
  commitmentFaults,
  compose,
  NOTHING_HAPPENED,
  namedCommitments,
  reported,
  sendReport,
  takeOn,
  wasSent,
} from "./send.ts";
import { wordsFor } from "./wording.ts";

const WORKED_OFF = 3;
const LISTED = 10;

const forOperator = z.object({
  text: z.string().trim().min(1).max(2000).describe("In the work's `language`"),
  commitments: namedCommitments,
});

/** Wakes the tasks that own the most pressing items which the agent may handle, and gives those items. */
async function workOff(ctx: Context, run: Run, worklist: WorklistItem[]): Promise<WorklistItem[]> {
  const owners = (await tasksOf(ctx)).filter(({ name }) => worklist.some(({ wake }) => wake?.task === name));
  const able = await switchedOn(ctx, owners);
  const chosen = worklist.filter(({ wake }) => able.some(({ name }) => name === wake?.task)).slice(0, WORKED_OFF);
  await ctx.commit(
    chosen.map(
      ({ wake }) =>
        wake && queueRun(ctx, wake.task, `worklist-${run.seq}-${wake.subject ?? ""}`, { subject: wake.subject }),
    ),
  );
  return chosen;
}

/** The public page is code's alone, since nothing could check a model's words about the day. */
async function publish(ctx: Context, facts: PublicFacts): Promise<Write> {
  const { language, transparency } = ctx.settings;
  if (!transparency.enabled || !hasNews(ctx, facts)) return undefined;
  if ((await destinationOf(ctx)).kind !== "pages") return undefined;
  return publishReport(ctx, publicPage(today(ctx), language, facts));
}

export const dailyReport: Routine = {
  name: "daily-report",
  summary:
    "Wakes the tasks for the top of the worklist, then reports the last 24 hours. The figures go out without the model too.",
  reach: "private",
  modelOptional: true,
  async run(ctx, run, ask) {
    if (await wasSent(ctx, run)) return { state: "done", summary: "The report had been sent." };
    const worklist = await worklistOf(ctx);
    const woken = await workOff(ctx, run, worklist);
    const counted = await factsOf(ctx, 1);
    const facts = { ...counted, figures: { ...counted.figures, overdue: worklist.length } };
    const overdue = worklist
      .filter((item, n) => n < LISTED || woken.includes(item))
      .map((item) => ({
        title: item.title,
        ageHours: item.ageHours,
        ageDays: Math.floor(item.ageHours / 24),
        cure: item.cure,
        woken: woken.includes(item) ? item.wake?.task : undefined,
      }));

    const tasks = (await tasksOf(ctx)).map(({ name }) => name);
    const answer =
      isQuiet(ctx, facts) && worklist.length === 0
        ? NOTHING_HAPPENED
        : await askForProse(ctx, run, ask, {
            given: { job: "daily-report", next: facts.next, tasks },
            counted: { hours: 24, ...countedOf(facts), overdue },
            schema: forOperator,
            textsOf: ({ text }) => [text],
            moreFaults: ({ commitments }) => commitmentFaults(commitments, tasks),
          });

    const promised = takeOn(ctx, run, refused(answer) ? [] : answer.commitments);
    const lines = overdue.map(
      ({ title, ageHours, cure, woken }) =>
        `${title}, ${ageHours} h. ${woken ? wordsFor(ctx.settings.language).woken(woken) : cure}`,
    );
    const prose = refused(answer) ? answer : answer.text;
    const report = await compose(ctx, run, ask, {
      kind: "daily",
      prose,
      facts,
      overdue: lines,
      more: [promised.section],
    });
    const no = await ctx.commit(await publish(ctx, facts.open), sendReport(ctx, run, report), promised.writes);
    return no ? refusedOutcome(ctx, no) : reported(answer);
  },
};
