import { lte } from "drizzle-orm";
import { backlinks } from "../../../d1/schema/interviews.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { queueFollowUp } from "../../runs/queue-run.ts";
import { IDLE, refusedOutcome, type Task } from "../../runs/task.ts";
import { checkSite, watchReferrers } from "./backlinks.ts";
import { NOTIFIER } from "./courtesy.ts";
import { nextToTellOf, search, tellOf, unsearched } from "./mentions.ts";

const ARTICLES_PER_RUN = 5;
const SITES_PER_RUN = 6;

export const mentionNotifier: Task = {
  name: NOTIFIER,
  summary: {
    en: "Tells organisations of articles that mention them, looks for links and badges on their sites, and thanks them once.",
    de: "Informiert Organisationen über Artikel, die sie erwähnen, sucht auf ihren Websites nach Links und Abzeichen und bedankt sich einmal.",
  },
  schedule: "0 16 * * *",
  limits: { minutes: 15, runsPerHour: 30, concurrency: 1, cost: 0 },
  async execute(ctx, run) {
    const site = await siteUrlOf(ctx);
    const counts = { told: 0, found: 0, gone: 0 };
    const fresh = await unsearched(ctx, ARTICLES_PER_RUN);
    for (const article of fresh) {
      const no = await ctx.commit(await search(ctx, article));
      if (no) return refusedOutcome(ctx, no);
    }
    let settled = 0;
    for (; settled < ARTICLES_PER_RUN; settled++) {
      const articleId = await nextToTellOf(ctx);
      if (!articleId) break;
      const { told, writes } = await tellOf(ctx, articleId);
      const no = await ctx.commit(writes);
      if (no) return refusedOutcome(ctx, no);
      counts.told += told;
    }
    await ctx.commit(await watchReferrers(ctx, site));
    const due = await ctx.store.all(backlinks, {
      where: lte(backlinks.checkAt, ctx.now()),
      orderBy: backlinks.checkAt,
      limit: SITES_PER_RUN,
    });
    for (const row of due) {
      const { news, writes } = await checkSite(ctx, row, site);
      const no = await ctx.commit(writes);
      if (no) return refusedOutcome(ctx, no);
      if (news) counts[news]++;
    }
    if (fresh.length + settled + due.length === 0) return IDLE;
    const more = Math.max(fresh.length, settled) === ARTICLES_PER_RUN || due.length === SITES_PER_RUN;
    return {
      state: "done",
      summary: `Mentions to tell: ${counts.told}. Sites read: ${due.length}. New links: ${counts.found}. Links gone: ${counts.gone}.`,
      writes: more && queueFollowUp(ctx, run),
    };
  },
};
