import { and, desc, eq, gt, isNotNull, not, or, type SQL, sql } from "drizzle-orm";
import { switches } from "../../d1/schema/desk.ts";
import { articles, assignments, type Stage } from "../../d1/schema/editorial.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among, rarely } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { thoseWithWork } from "../base/has-work.ts";
import { inEnglish } from "../base/translated.ts";
import { BATCH_CODES } from "../model/batches/codes.ts";
import { fromMicro } from "../model/prices.ts";
import { switchesOf } from "../runs/admit.ts";
import { nextSlot } from "../runs/slots.ts";
import { tasksOf } from "../runs/tasks.ts";
import { isCodeTask } from "../watch/reports/facts.ts";
import type { Line } from "./line.ts";

const MOST = 50;
const NEXT_SLOTS = 3;
/** Their slots only catch up on what an import has left. */
const UPKEEP = ["extractor", "extraction-checker"];

const labelOf = (task: string) => task.charAt(0).toUpperCase() + task.slice(1).replaceAll("-", " ");

/** The title of the article that a run works on. */
function topicOf({ store }: Context): SQL<string | null> {
  return sql`${store.select(assignments, assignments.title, sql`${assignments.id} = runs.subject`)}`;
}

/** Work that a cap, a limit or a switch has held back, or that failed, with the cause. A code task's own rounds are no news. */
export async function heldOrFailed(ctx: Context, since: Date): Promise<Line[]> {
  const { id, task, state, summary, code, endedAt } = runs;
  const chores = ctx.parts("tasks").map(({ name }) => name);
  const isNews = or(not(among(task, chores)), isNotNull(topicOf(ctx)));
  const fields = { id, task, state, summary, at: endedAt, topic: topicOf(ctx) };
  const [waiting, ended] = await Promise.all([
    ctx.store.pick(runs, fields, {
      where: and(eq(state, "queued"), isNotNull(code), not(among(code, BATCH_CODES)), isNews),
      limit: MOST,
    }),
    ctx.store.pick(runs, fields, {
      where: and(rarely(gt(endedAt, since)), among(sql`+${state}`, ["skipped", "missed", "failed"]), isNews),
      orderBy: desc(endedAt),
      limit: MOST,
    }),
  ]);
  const alike = Map.groupBy([...waiting, ...ended], (run) => JSON.stringify([run.topic ?? run.task, run.summary]));
  return [...alike.values()].flatMap(([run, ...others]) => {
    if (!run) return [];
    const what = run.state === "queued" ? "Held back" : labelOf(run.state);
    const times = others.length > 0 ? ` ${others.length + 1} times` : "";
    const detail = `${what}${times}${run.summary ? `: ${run.summary}` : ""}`;
    return { title: run.topic ?? labelOf(run.task), detail, at: run.at, page: `runs/${encodeURIComponent(run.id)}` };
  });
}

/** What the money went to, the dearest first: an article by its title, and all other work by its task. */
export async function spentOn(ctx: Context, since: Date): Promise<(Line & { cost: number })[]> {
  const { task, subject, cost, endedAt } = runs;
  const where = and(gt(endedAt, since), gt(cost, 0));
  const paid = await ctx.store.pick(runs, { task, subject, cost, topic: topicOf(ctx) }, { where });
  const pageOf = (run: (typeof paid)[number]) => (run.topic ? `topics/${run.subject}` : `runs?task=${run.task}`);
  const lines = [...Map.groupBy(paid, pageOf)].map(([page, all]) => ({
    title: all[0]?.topic ?? labelOf(all[0]?.task ?? ""),
    detail: "",
    at: null,
    page,
    cost: fromMicro(all.reduce((sum, run) => sum + run.cost, 0)),
  }));
  return lines.sort((a, b) => b.cost - a.cost).slice(0, MOST);
}

/** The stages at which nobody has to decide anything. */
const UNDER_WAY: Partial<Record<Stage, string>> = {
  research: "Being researched",
  write: "Being written",
  polish: "Being polished",
  check: "Being fact-checked",
  correct: "Being corrected",
  illustrate: "Being illustrated",
  scheduled: "Scheduled to go live",
  clearance: "About to go live",
};

async function articlesUnderWay(ctx: Context): Promise<Line[]> {
  const { id, title, stage, goLiveAt } = assignments;
  const where = rarely(among(stage, Object.keys(UNDER_WAY)));
  const [written, queued] = await Promise.all([
    ctx.store.pick(assignments, { id, title, stage, goLiveAt }, { where, limit: MOST }),
    ctx.store.pick(
      articles,
      { id: articles.id, title: articles.title },
      { where: eq(articles.state, "queued"), limit: MOST },
    ),
  ]);
  return [
    ...queued.map((row) => ({
      ...row,
      detail: "Goes live with the next release",
      at: null,
      page: `articles/${row.id}`,
    })),
    ...written.map((row) => ({
      title: row.title,
      detail: UNDER_WAY[row.stage] ?? "",
      at: row.stage === "scheduled" ? row.goLiveAt : null,
      page: `topics/${row.id}`,
    })),
  ];
}

/** The next slots of the playbooks that run once a day at most, and may have work. */
async function nextSlots(ctx: Context): Promise<Line[]> {
  const scheduled = (await tasksOf(ctx)).filter(
    ({ name, schedule = "" }) => /^\d+ \d+ /.test(schedule) && !isCodeTask(ctx, name) && !UPKEEP.includes(name),
  );
  const daily = await thoseWithWork(
    ctx,
    scheduled.map((task) => ({ ...task, hasWork: task.hasWork ?? (() => [sql`true`]) })),
  );
  const found = await Promise.all(daily.map((task) => switchesOf(ctx, task)));
  const off = await ctx.store.pick(switches, { name: switches.name }, { where: eq(switches.enabled, false) });
  const slots = daily.flatMap(({ name, summary, schedule = "" }, n) => {
    const isOff = off.some((one) => found[n]?.includes(one.name));
    const at = !isOff && nextSlot(schedule, ctx.settings.timeZone, ctx.now());
    return at ? { title: labelOf(name), detail: inEnglish(summary), at, page: "tasks" } : [];
  });
  return slots.sort((a, b) => Number(a.at) - Number(b.at)).slice(0, NEXT_SLOTS);
}

export async function comingNext(ctx: Context): Promise<Line[]> {
  return (await Promise.all([articlesUnderWay(ctx), nextSlots(ctx)])).flat();
}
