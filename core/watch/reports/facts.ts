import { and, count, desc, eq, gt, isNotNull, max, not, or, sql } from "drizzle-orm";
import { articles } from "../../../d1/schema/editorial.ts";
import { approvals } from "../../../d1/schema/governance.ts";
import { outboundMails, PURPOSES } from "../../../d1/schema/mail.ts";
import { runs } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Desk } from "../../desk/desk.ts";
import { switchRefusal } from "../../desk/switches.ts";
import { after, DAY, localTime } from "../../desk/time.ts";
import { escalation } from "../../governance/approvals/escalations.ts";
import { fromMicro } from "../../model/prices.ts";
import { recentTraffic } from "../../publish/readers.ts";
import { switchesOf } from "../../runs/admit.ts";
import { nextSlot } from "../../runs/slots.ts";
import type { Task } from "../../runs/task.ts";
import { tasksOf } from "../../runs/tasks.ts";

const LISTED = 15;
/** The desk's care of itself is no news. */
const HOUSEKEEPING = ["fire-monitor", "session-reaper", "canary", "traffic", "daily-report", "weekly-summary"];
const TO_THE_PUBLIC = PURPOSES.filter((purpose) => purpose !== "operator" && purpose !== "test");

/** What anybody may know of a period: counts, the names of tasks, and what is on the site. */
export interface PublicFacts {
  figures: Record<string, number>;
  ran: { task: string; done: number; failed: number }[];
  published: string[];
}

/** All that the operator is told. A figure that is null is unknown. */
export interface Facts {
  open: PublicFacts;
  figures: Record<string, number | null>;
  failures: { task: string; code: string | null; times: number; lastReason: string | null }[];
  incidents: string[];
  next: { task: string; at: string }[];
}

function tasksThatRan(desk: Desk, since: Date): Promise<PublicFacts["ran"]> {
  const inState = (state: string) => sql<number>`count(*) filter (where ${runs.state} = ${state})`;
  const where = and(
    among(runs.state, ["done", "failed"]),
    gt(runs.endedAt, since),
    not(among(runs.task, HOUSEKEEPING)),
  );
  return desk.store.pick(
    runs,
    { task: runs.task, done: inState("done"), failed: inState("failed") },
    { where, groupBy: [runs.task] },
  );
}

async function publicFacts(desk: Desk, since: Date): Promise<PublicFacts> {
  const isNew = and(gt(articles.publishedAt, since), eq(articles.state, "live"));
  const sent = and(
    among(outboundMails.purpose, TO_THE_PUBLIC),
    gt(outboundMails.claimedAt, since),
    isNotNull(outboundMails.sentAt),
  );
  const [ran, published, articleCount, mailsSent, counted] = await Promise.all([
    tasksThatRan(desk, since),
    desk.store.pick(articles, { title: articles.title }, { where: isNew, limit: LISTED }),
    desk.store.count(articles, isNew),
    desk.store.count(outboundMails, sent),
    Promise.all(
      desk.parts("publicFigures").map(async (figure) => [figure.name, await figure.count(desk, since)] as const),
    ),
  ]);
  const total = (key: "done" | "failed") => ran.reduce((sum, row) => sum + row[key], 0);
  const figures = {
    runs: total("done"),
    failedRuns: total("failed"),
    articles: articleCount,
    mailsSent,
    ...Object.fromEntries(counted),
  };
  return { figures, ran, published: published.map(({ title }) => title) };
}

async function ownFigures(desk: Desk, since: Date, days: number): Promise<Facts["figures"]> {
  const sums = {
    cost: sql<number>`coalesce(sum(${runs.cost}), 0)`,
    actions: sql<number>`coalesce(sum(${runs.toolCalls}), 0)`,
  };
  const [[spent], waiting, traffic] = await Promise.all([
    desk.store.pick(runs, sums, { where: gt(runs.endedAt, since) }),
    desk.store.count(approvals, among(approvals.state, ["open", "parked"])),
    recentTraffic(desk, days),
  ]);
  const counted = traffic.filter(({ service }) => service === "plausible");
  return {
    actions: spent?.actions ?? 0,
    waiting,
    cost: Number(fromMicro(spent?.cost ?? 0).toFixed(2)),
    visitors: counted.length === days ? counted.reduce((sum, day) => sum + day.visitors, 0) : null,
  };
}

function failuresSince(desk: Desk, since: Date, frequent: string[]): Promise<Facts["failures"]> {
  // With one max() in a group, SQLite takes the other columns from that row.
  const fields = {
    task: runs.task,
    code: runs.code,
    times: count(),
    lastReason: sql<string | null>`substr(${runs.summary}, 1, 300)`,
    last: max(runs.seq),
  };
  const missedOnce = and(eq(runs.state, "missed"), not(among(runs.task, frequent)));
  const where = and(or(eq(runs.state, "failed"), missedOnce), gt(runs.endedAt, since));
  return desk.store
    .pick(runs, fields, { where, groupBy: [runs.task, runs.code], orderBy: desc(count()), limit: LISTED })
    .then((rows) => rows.map(({ last: _last, ...failure }) => failure));
}

/** Those of these tasks that no switch holds back. */
export async function switchedOn(desk: Desk, tasks: Task[]): Promise<Task[]> {
  const off = await Promise.all(tasks.map(async (task) => switchRefusal(desk, await switchesOf(desk, task))));
  return tasks.filter((_, n) => !off[n]);
}

function upcoming(desk: Desk, tasks: Task[]): Facts["next"] {
  const { timeZone } = desk.settings;
  const slots = tasks.flatMap(({ name: task, schedule = "" }) => {
    const at = !HOUSEKEEPING.includes(task) && nextSlot(schedule, timeZone, desk.now());
    return at ? [{ task, at: Object.values(localTime(at, timeZone)).join(" ") }] : [];
  });
  return slots.sort((a, b) => a.at.localeCompare(b.at)).slice(0, LISTED);
}

/** What happened in the last so many days, counted by code. */
export async function factsOf(desk: Desk, days: number): Promise<Facts> {
  const since = after(desk.now(), -days * DAY);
  const raised = { where: and(eq(approvals.kind, escalation.kind), gt(approvals.createdAt, since)), limit: LISTED };
  const scheduled = (await tasksOf(desk)).filter(({ schedule }) => schedule);
  // A task that runs several times a day makes good a missed slot by itself.
  const { daily = [], frequent = [] } = Object.groupBy(scheduled, ({ schedule = "" }) =>
    /^\d+ \d+ /.test(schedule) ? "daily" : "frequent",
  );
  const [open, figures, failures, incidents] = await Promise.all([
    publicFacts(desk, since),
    ownFigures(desk, since, days),
    failuresSince(
      desk,
      since,
      frequent.map(({ name }) => name),
    ),
    desk.store.all(approvals, raised),
  ]);
  return {
    open,
    figures: { ...open.figures, ...figures },
    failures,
    incidents: incidents.map(({ title, decidedAt }) => `${title} (${decidedAt ? "closed" : "open"})`),
    next: upcoming(desk, await switchedOn(desk, daily)),
  };
}

/** Code tasks alone are no news: yesterday's report is a release, which would make every next day worth one. */
export function hasNews(desk: Desk, { ran, figures: { runs: _runs, ...others } }: PublicFacts): boolean {
  return ran.some(({ task }) => !isCodeTask(desk, task)) || Object.values(others).some(Boolean);
}

export function isCodeTask(desk: Desk, task: string): boolean {
  return desk.parts("tasks").some(({ name }) => name === task);
}

export function isQuiet(desk: Desk, { open, failures, incidents }: Facts): boolean {
  return !hasNews(desk, open) && failures.length + incidents.length === 0;
}
