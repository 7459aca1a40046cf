import { and, desc, eq, isNotNull, isNull } from "drizzle-orm";
import { type ArticleRow, articles } from "../../../d1/schema/editorial.ts";
import { type Page, pages } from "../../../d1/schema/publish.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { refusal, refused } from "../../desk/refusal.ts";
import { KILL_SWITCH } from "../../desk/switches.ts";
import { claimDaily, today } from "../../desk/tallies.ts";
import { after, HOUR } from "../../desk/time.ts";
import { ARTICLE } from "../../editorial/articles.ts";
import { readArticle } from "../../editorial/format/article-file.ts";
import { clearIncident } from "../../governance/approvals/escalations.ts";
import { HEALER, PUBLISHER } from "../../publish/queue.ts";
import { MAX_FAILURES } from "../../publish/selection.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Task, taskSwitch } from "../../runs/task.ts";
import { taskOf } from "../../runs/tasks.ts";
import { FAILING, type FailingPage, failingPages } from "../monitor/publishing.ts";
import { CODE_LIMITS } from "../watcher.ts";
import { hasLostImage, knownMend } from "./mends.ts";

export const HEALER_SWITCH = "healer";
const FIXER = "build-fixer";
const LOOKED_AT = 20;
const NEWEST_LIVE = 5;

/** Takes one of the day's fixes. */
export function claimFix(desk: Desk): Write {
  const { fixesPerDay } = desk.settings.watch;
  return claimDaily(desk, "fixes", fixesPerDay, refusal("ENOUGH_FIXES", `Today's ${fixesPerDay} fixes are used up.`));
}

/** A page with its article, if the healer may touch that: nobody has changed or withdrawn it since it was cleared. */
export async function mendable(desk: Desk, seq: number): Promise<{ page: Page; row: ArticleRow } | undefined> {
  const isArticle = and(eq(pages.kind, ARTICLE.kind), isNotNull(pages.content), eq(pages.takedown, false));
  const page = await desk.store.one(pages, and(eq(pages.seq, seq), isArticle));
  if (!page || page.state === "retired") return undefined;
  const asCleared = and(
    eq(articles.revision, page.revision),
    eq(articles.state, page.state === "live" ? "live" : "queued"),
  );
  const row = await desk.store.one(articles, and(eq(articles.id, page.subject), asCleared, isNull(articles.trashedAt)));
  return row && { page, row };
}

async function mend(desk: Desk, seq: number): Promise<string | undefined> {
  const found = await mendable(desk, seq);
  if (!found) return undefined;
  const { page, row } = found;
  const known = await knownMend(desk, row, page);
  if (known) return `${page.path}: ${(await desk.commit(claimFix(desk), known.writes))?.message ?? known.note}`;
  const unexplained = page.state !== "live" && page.alone && page.failures >= 2;
  if (unexplained && (await taskOf(desk, FIXER)))
    await desk.commit(queueRun(desk, FIXER, `page-${seq}`, { subject: `${seq}` }));
}

/** What was given up through no fault of its own gets one more try, an hour or more later. */
async function retryGivenUp(desk: Desk, run: Run, failing: FailingPage[]): Promise<string | undefined> {
  const rested = failing.filter(
    ({ state, alone, notBefore }) => state === "failed" && !alone && after(notBefore, HOUR) <= desk.now(),
  );
  if (rested.length === 0) return undefined;
  const where = and(
    among(
      pages.change,
      rested.map(({ change }) => change),
    ),
    eq(pages.state, "failed"),
  );
  const no = await desk.commit(
    claimFix(desk),
    desk.store.update(pages, { state: "queued", failures: MAX_FAILURES - 1, notBefore: desk.now() }, where),
    rested.map(({ change }) => clearIncident(desk, `publishing:${change}`)),
    queueRun(desk, PUBLISHER, `healed-${run.seq}`),
  );
  return no?.message ?? "What the host had failed with is queued again.";
}

/** Images are served from the bucket, so the loss of one fails no build and has to be looked for. */
async function withLostImage(desk: Desk): Promise<{ seq: number }[]> {
  const where = and(eq(pages.state, "live"), eq(pages.kind, ARTICLE.kind));
  const newest = await desk.store.all(pages, { where, orderBy: desc(pages.seq), limit: NEWEST_LIVE });
  const lost = await Promise.all(
    newest.map(async ({ content }) => {
      const article = readArticle(content ?? "");
      return !refused(article) && (await hasLostImage(desk, article));
    }),
  );
  return newest.filter((_, n) => lost[n]);
}

/** For the canary, since the healer's own slots look only at pages that fail. */
export async function callHealerForImages(desk: Desk): Promise<Write> {
  return (await withLostImage(desk)).map(({ seq }) => queueRun(desk, HEALER, `image-${seq}-${today(desk)}`));
}

export const deployHealer: Task = {
  name: HEALER,
  summary:
    "Mends known faults of pages that fail to publish, as visible revisions, and hands the others to build-fixer.",
  schedule: "*/30 * * * *",
  limits: { ...CODE_LIMITS, runsPerHour: 240 },
  switches: async () => [KILL_SWITCH, HEALER_SWITCH, taskSwitch(HEALER)],
  signs: (desk) => [desk.store.exists(pages, FAILING)],
  async execute(desk, run) {
    const failing = await failingPages(desk, LOOKED_AT);
    const imageless = run.trigger === "schedule" ? [] : await withLostImage(desk);
    const done: (string | undefined)[] = [];
    for (const { seq } of [...failing, ...imageless]) done.push(await mend(desk, seq));
    done.push(await retryGivenUp(desk, run, failing));
    const summary = done.filter(Boolean).join("\n");
    return summary ? { state: "done", summary } : IDLE;
  },
};
