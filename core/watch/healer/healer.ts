import { and, desc, eq, isNotNull, isNull } from "drizzle-orm";
import { type ArticleRow, articles } from "../../../d1/schema/editorial.ts";
import { type Page, pages } from "../../../d1/schema/publish.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { KILL_SWITCH } from "../../base/switches.ts";
import { claimDaily, today } from "../../base/tallies.ts";
import { after, HOUR } from "../../base/time.ts";
import { ARTICLE } from "../../editorial/articles.ts";
import { readArticle } from "../../editorial/format/article-file.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { HEALER, PUBLISHER, unpublished } from "../../publish/queue.ts";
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
export function claimFix(ctx: Context): Write {
  const { fixesPerDay } = ctx.settings.watch;
  return claimDaily(ctx, "fixes", fixesPerDay, refusal("ENOUGH_FIXES", `Today's ${fixesPerDay} fixes are used up.`));
}

/** A page with its article, if the healer may touch that: nobody has changed or withdrawn it since it was cleared. */
export async function mendable(ctx: Context, seq: number): Promise<{ page: Page; row: ArticleRow } | undefined> {
  const isArticle = and(eq(pages.kind, ARTICLE.kind), isNotNull(pages.content), eq(pages.takedown, false));
  const page = await ctx.store.one(pages, and(eq(pages.seq, seq), isArticle));
  if (!page || page.state === "retired") return undefined;
  const asCleared = and(
    eq(articles.revision, page.revision),
    eq(articles.state, page.state === "live" ? "live" : "queued"),
  );
  const row = await ctx.store.one(articles, and(eq(articles.id, page.subject), asCleared, isNull(articles.trashedAt)));
  return row && { page, row };
}

async function mend(ctx: Context, seq: number): Promise<string | undefined> {
  const found = await mendable(ctx, seq);
  if (!found) return undefined;
  const { page, row } = found;
  const known = await knownMend(ctx, row, page);
  if (known) return `${page.path}: ${(await ctx.commit(claimFix(ctx), known.writes))?.message ?? known.note}`;
  const unexplained = page.state !== "live" && page.alone && page.failures >= 2;
  if (unexplained && (await taskOf(ctx, FIXER)))
    await ctx.commit(queueRun(ctx, FIXER, `page-${seq}`, { subject: `${seq}` }));
}

/** What was given up through no fault of its own gets one more try, an hour or more later. */
async function retryGivenUp(ctx: Context, run: Run, failing: FailingPage[]): Promise<string | undefined> {
  const rested = failing.filter(
    ({ state, alone, notBefore }) => state === "failed" && !alone && after(notBefore, HOUR) <= ctx.now(),
  );
  if (rested.length === 0) return undefined;
  const where = and(
    among(
      pages.change,
      rested.map(({ change }) => change),
    ),
    eq(pages.state, "failed"),
  );
  const no = await ctx.commit(
    claimFix(ctx),
    ctx.store.update(pages, { state: "queued", failures: MAX_FAILURES - 1, notBefore: ctx.now() }, where),
    rested.map(({ change }) => endTrouble(ctx, unpublished(change))),
    queueRun(ctx, PUBLISHER, `healed-${run.seq}`),
  );
  return no?.message ?? "What the host had failed with is queued again.";
}

/** Images are served from the bucket, so the loss of one fails no build and has to be looked for. */
async function withLostImage(ctx: Context): Promise<{ seq: number }[]> {
  const where = and(eq(pages.state, "live"), eq(pages.kind, ARTICLE.kind));
  const newest = await ctx.store.all(pages, { where, orderBy: desc(pages.seq), limit: NEWEST_LIVE });
  const lost = await Promise.all(
    newest.map(async ({ content }) => {
      const article = readArticle(content ?? "");
      return !refused(article) && (await hasLostImage(ctx, article));
    }),
  );
  return newest.filter((_, n) => lost[n]);
}

/** For the canary, since the healer's own slots look only at pages that fail. */
export async function callHealerForImages(ctx: Context): Promise<Write> {
  return (await withLostImage(ctx)).map(({ seq }) => queueRun(ctx, HEALER, `image-${seq}-${today(ctx)}`));
}

export const deployHealer: Task = {
  name: HEALER,
  summary: {
    en: "Mends known faults of pages that fail to publish, as visible revisions, and hands the others to build-fixer.",
    de: "Behebt bekannte Fehler von Seiten, deren Veröffentlichung scheitert, als sichtbare Überarbeitungen und gibt die übrigen an build-fixer weiter.",
  },
  schedule: "*/30 * * * *",
  limits: { ...CODE_LIMITS, runsPerHour: 240 },
  switches: async () => [KILL_SWITCH, HEALER_SWITCH, taskSwitch(HEALER)],
  hasWork: (ctx) => [ctx.store.exists(pages, FAILING)],
  async execute(ctx, run) {
    const failing = await failingPages(ctx, LOOKED_AT);
    const imageless = run.trigger === "schedule" ? [] : await withLostImage(ctx);
    const done: (string | undefined)[] = [];
    for (const { seq } of [...failing, ...imageless]) done.push(await mend(ctx, seq));
    done.push(await retryGivenUp(ctx, run, failing));
    const summary = done.filter(Boolean).join("\n");
    return summary ? { state: "done", summary } : IDLE;
  },
};
