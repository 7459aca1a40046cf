import { z } from "zod";
import type { Context, Write } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { refused } from "../../base/refusal.ts";
import { aTitle } from "../../editorial/pipeline/topics.ts";
import { newTopic } from "../../editorial/suggestions.ts";
import { raise } from "../../governance/approvals/approval.ts";
import { acceptedLessons, aLesson, proposeLesson } from "../../governance/lessons.ts";
import { readersInterests } from "../../publish/readers.ts";
import type { Routine } from "../../runs/playbooks/routine.ts";
import { refusedOutcome } from "../../runs/task.ts";
import { tasksOf } from "../../runs/tasks.ts";
import { approvalOf } from "../../suggestions/approval.ts";
import { draftSuggestion } from "../../suggestions/suggestion.ts";
import { countedOf, factsOf, isCodeTask, isQuiet } from "./facts.ts";
import { funnelSections } from "./funnel.ts";
import { kindOfSite } from "./kind-of-site.ts";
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

const AT_MOST = 3;

const idea = z.object({
  title: aTitle,
  angle: z.string().max(1000),
  desk: z.enum(["news", "studies"]).describe("One of `desks`"),
});

const summary = z.object({
  week: z.string().trim().min(1).max(2000).describe("In the work's `language`, like all else"),
  failures: z.string().trim().max(2000).describe("The review of the failures. Empty if there were none"),
  ideas: z.array(idea).describe("At most three"),
  lessons: z.array(z.object({ task: z.string(), text: aLesson })).describe("At most three"),
  commitments: namedCommitments,
});

/** An idea comes of private facts and strangers' queries, so it waits for a person even where topics do not. */
async function proposeIdea(ctx: Context, task: string, input: z.infer<typeof idea>): Promise<Write> {
  const payload = await draftSuggestion(ctx, { operation: newTopic.operation, input });
  if (refused(payload)) return undefined;
  const [id, title] = [idOf("ap", newTopic.kind, input.title), "An idea from the weekly summary"];
  return raise(ctx, approvalOf(newTopic), { id, subject: payload.subject, task, title, payload });
}

export const weeklySummary: Routine = {
  name: "weekly-summary",
  summary:
    "Sums up the last 7 days, reviews the failures, and proposes topics and lessons. The figures go out without the model too.",
  reach: "private",
  modelOptional: true,
  async run(ctx, run, ask) {
    if (await wasSent(ctx, run)) return { state: "done", summary: "The summary had been sent." };
    const [facts, readers, known, all, { site, desks }] = await Promise.all([
      factsOf(ctx, 7),
      readersInterests(ctx),
      acceptedLessons(ctx, 30),
      tasksOf(ctx),
      kindOfSite(ctx),
    ]);
    const tasks = all.map(({ name }) => name);
    const playbooks = tasks.filter((name) => !isCodeTask(ctx, name));
    const answer = isQuiet(ctx, facts)
      ? NOTHING_HAPPENED
      : await askForProse(ctx, run, ask, {
          given: { job: "weekly-summary", site, desks, lessons: known, tasks, playbooks },
          counted: { days: 7, ...countedOf(facts), readers },
          schema: summary,
          textsOf: ({ week, failures }) => [week, failures],
          moreFaults: ({ commitments, lessons, ideas }) => [
            ...commitmentFaults(commitments, tasks),
            ...ideas.filter(({ desk }) => !(desk in desks)).map(({ desk }) => `${desk} is not among the desks.`),
            ...lessons
              .filter(({ task }) => !playbooks.includes(task))
              .map(({ task }) => `${task} is not among the playbooks.`),
          ],
        });

    const said = refused(answer) ? undefined : answer;
    const [ideas, lessons] = [said?.ideas.slice(0, AT_MOST) ?? [], said?.lessons.slice(0, AT_MOST) ?? []];
    // A full inbox refuses a lesson, and must not hold the summary up.
    for (const { task, text } of lessons) await ctx.commit(await proposeLesson(ctx, task, text));
    const promised = takeOn(ctx, run, said?.commitments ?? []);
    const words = wordsFor(ctx.settings.language);
    const report = await compose(ctx, run, ask, {
      kind: "weekly",
      prose: refused(answer) ? answer : `${answer.week}\n\n${answer.failures}`.trim(),
      facts,
      more: [
        ...(await funnelSections(ctx, words)),
        { heading: words.ideas, lines: ideas.map(({ title }) => title) },
        { heading: words.lessons, lines: lessons.map(({ task, text }) => `${task}: ${text}`) },
        promised.section,
      ],
    });
    const no = await ctx.commit(
      sendReport(ctx, run, report),
      await Promise.all(ideas.map((one) => proposeIdea(ctx, run.task, one))),
      promised.writes,
    );
    return no ? refusedOutcome(ctx, no) : reported(answer);
  },
};
