import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { assignments } from "../../../d1/schema/editorial.ts";
import { idOf } from "../../base/ids.ts";
import { refused } from "../../base/refusal.ts";
import { readersInterests } from "../../publish/readers.ts";
import { openingMessage } from "../../runs/playbooks/brief.ts";
import type { Routine } from "../../runs/playbooks/routine.ts";
import { IDLE, refusedOutcome } from "../../runs/task.ts";
import { UNDER_WAY } from "../pipeline/assignments.ts";
import { assign } from "../pipeline/moves.ts";
import { questionsAsked, repeatRefusal } from "../pipeline/questions.ts";
import { aTitle, checkTopic, MAX_PAPERS } from "../pipeline/topics.ts";
import { coverageMap } from "./coverage.ts";

const plan = z.object({
  topics: z.array(
    z.object({
      title: aTitle,
      angle: z.string().max(2000),
      papers: z.array(z.string()).min(1),
      category: z.string().describe("A slug"),
      newCategoryName: z.string().max(60).nullable().describe("Null unless the category does not exist yet"),
    }),
  ),
});

export const planner: Routine = {
  name: "plan-topics",
  summary:
    "Proposes topics for the studies desk. There is work if papers are not yet covered and few topics are under way.",
  reach: "none",
  canWait: (_ctx, run) => run.trigger === "schedule",
  async run(ctx, run, ask) {
    const idAt = (n: number) => idOf("t", run.id, `${n}`);
    const { articles, site, language } = ctx.settings;
    const [open, planned] = await Promise.all([
      ctx.store.count(assignments, and(UNDER_WAY, eq(assignments.desk, "studies"))),
      ctx.store.count(assignments, eq(assignments.id, idAt(0))),
    ]);
    const room = articles.openTopics - open;
    const coverage = room > 0 && planned === 0 ? await coverageMap(ctx) : undefined;
    if (!coverage || coverage.uncoveredPapers.length === 0) return IDLE;

    const readers = await readersInterests(ctx);
    const work = { job: "plan", room, language, categories: site.categories, ...coverage, readers };
    const answer = await ask(await openingMessage(ctx, run.task, JSON.stringify(work)), plan, work.job);
    if (refused(answer)) return refusedOutcome(ctx, answer);
    const asked = await questionsAsked(ctx);
    const checked = await Promise.all(
      answer.topics.slice(0, room).map(async (topic, n) => {
        const before = answer.topics.slice(0, n).map(({ title }) => ({ title, where: "just proposed", as: [title] }));
        const papers = topic.papers.slice(0, MAX_PAPERS);
        return repeatRefusal(topic.title, [...asked, ...before]) ?? checkTopic(ctx, { ...topic, papers });
      }),
    );
    const topics = checked.flatMap((topic) => (refused(topic) ? [] : [topic]));
    const faults = checked.filter(refused).map(({ message }) => `One was refused: ${message}`);
    const no = await ctx.commit(
      topics.map(
        (topic, n) => assign(ctx, { ...topic, id: idAt(n), desk: "studies", task: run.task }, { planned: true }).writes,
      ),
    );
    if (no) return refusedOutcome(ctx, no);
    const summary = [`Proposed ${topics.length} topics.`, ...faults].join(" ");
    return topics.length === 0 && checked.some((topic) => refused(topic) && topic.code !== "DUPLICATE")
      ? { state: "failed", code: "BAD_ANSWER", summary, transient: true }
      : { state: "done", summary };
  },
};
