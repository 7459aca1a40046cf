import { and, count, gte } from "drizzle-orm";
import { runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { after, DAY } from "../base/time.ts";
import { withoutPrivateDetails } from "../directory/profiles/private-details.ts";
import { currentDocuments } from "../governance/documents/documents.ts";
import { withFigures } from "../governance/documents/figures.ts";
import { acceptedLessons } from "../governance/lessons.ts";
import type { SystemSource } from "../publish/system-source.ts";
import { tasksOf } from "../runs/tasks.ts";
import { publicChanges } from "./changes.ts";
import { agentStatus } from "./figures.ts";

const LESSONS_SHOWN = 200;

async function weeksRuns(ctx: Context): Promise<Record<string, number>> {
  // Naming the tasks lets the index on task and start serve the query.
  const names = (await tasksOf(ctx)).map(({ name }) => name);
  const where = and(among(runs.task, names), gte(runs.startedAt, after(ctx.now(), -7 * DAY)));
  const rows = await ctx.store.pick(runs, { task: runs.task, started: count() }, { where, groupBy: [runs.task] });
  return Object.fromEntries(rows.map(({ task, started }) => [task, started]));
}

/** The system as its settings and documents define it, with every mail address and telephone number left out. */
export const realSystem: SystemSource = {
  async facts(ctx) {
    const { money, articles, directory, mail, outreach } = ctx.settings;
    const shown = (text: string) => withoutPrivateDetails(withFigures(text, ctx.settings));
    const [tasks, rules, lessons] = await Promise.all([
      tasksOf(ctx),
      currentDocuments(ctx, "rules/"),
      acceptedLessons(ctx, LESSONS_SHOWN),
    ]);
    return {
      tasks: tasks.map(({ name, summary, schedule }) => ({ name, summary: shown(summary), schedule })),
      currency: money.currency,
      caps: {
        articlesPerDay: articles.perDay,
        profilesPerDay: directory.enabled ? directory.draftsPerDay : 0,
        mailsPerDay: mail.perDay,
        outreachPerDay: outreach.perDay,
        moneyPerRun: money.run,
        moneyPerDay: money.dayHard,
        moneyPerMonth: money.month,
      },
      windows: mail.windows,
      rules: rules.map(({ body }) => shown(body)),
      lessons: lessons.map(({ task, text }) => ({ task, text: withoutPrivateDetails(text) })),
    };
  },
  figures: async (ctx) => ({
    runs: await weeksRuns(ctx),
    status: await agentStatus(ctx),
    changes: await publicChanges(ctx),
  }),
};
