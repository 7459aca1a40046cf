import { and, count, eq, gte } from "drizzle-orm";
import { switches } from "../../d1/schema/desk.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { KILL_SWITCH, MODEL_SWITCH } from "../base/switches.ts";
import { after, DAY } from "../base/time.ts";
import { inLanguage } from "../base/translated.ts";
import { withoutPrivateDetails } from "../directory/profiles/private-details.ts";
import { grantedAllowances } from "../governance/autonomy/allowance.ts";
import { currentDocuments } from "../governance/documents/documents.ts";
import { withFigures } from "../governance/documents/figures.ts";
import { acceptedLessons } from "../governance/lessons.ts";
import type { SystemSource } from "../publish/system-source.ts";
import { type Task, taskSwitch } from "../runs/task.ts";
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

/** The tasks that a switch holds back. The two that stop all work come and go with an emergency, and are no change of plan. */
async function switchedOff(ctx: Context, tasks: Task[]): Promise<Set<Task>> {
  const rows = await ctx.store.all(switches, { where: eq(switches.enabled, false) });
  const off = rows.map(({ name }) => name).filter((name) => name !== KILL_SWITCH && name !== MODEL_SWITCH);
  const held = new Set<Task>();
  for (const task of off.length > 0 ? tasks : []) {
    const own = (await task.switches?.(ctx)) ?? [taskSwitch(task.name)];
    if (own.some((name) => off.includes(name))) held.add(task);
  }
  return held;
}

/** The system as its settings and documents define it, with every mail address and telephone number left out. */
export const realSystem: SystemSource = {
  async facts(ctx) {
    const { money, articles, directory, mail, outreach } = ctx.settings;
    const shown = (text: string) => withoutPrivateDetails(withFigures(text, ctx.settings));
    const [tasks, rules, lessons, granted] = await Promise.all([
      tasksOf(ctx),
      currentDocuments(ctx, "rules/"),
      acceptedLessons(ctx, LESSONS_SHOWN),
      grantedAllowances(ctx),
    ]);
    const allowances = granted.map(({ kind, grantedAt }) => ({ kind, since: grantedAt.toISOString() }));
    const off = await switchedOff(ctx, tasks);
    return {
      tasks: tasks.map((task) => {
        const { name, schedule } = task;
        const { text, lang } = inLanguage(task.summary, ctx.settings.language);
        return { name, summary: shown(text).replaceAll("`", ""), lang, schedule, off: off.has(task) || undefined };
      }),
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
      allowances: allowances.length > 0 ? allowances : undefined,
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
