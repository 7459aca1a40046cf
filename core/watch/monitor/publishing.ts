import { and, desc, getTableColumns, gt, ne } from "drizzle-orm";
import { type Page, pages, releases } from "../../../d1/schema/publish.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { scrubbed } from "../../base/log.ts";
import { after, MINUTE } from "../../base/time.ts";
import { endTrouble, hasTrouble, reportTrouble } from "../../governance/troubles/troubles.ts";
import { RELEASES_FAIL } from "../../publish/queue.ts";
import { type Check } from "../watcher.ts";

/** Quick failures get this many tries, which the healer may use. A failure that took this long gets no second. */
const FAILURES = 3;
const SLOW_MS = 10 * MINUTE;

export type FailingPage = Omit<Page, "content">;

/** Matches the pages that a release has failed with, and that have not gone live or been replaced since. */
export const FAILING = and(among(pages.state, ["queued", "failed"]), gt(pages.failures, 0));

/** Oldest first. */
export function failingPages(ctx: Context, limit: number): Promise<FailingPage[]> {
  const { content: _content, ...fields } = getTableColumns(pages);
  return ctx.store.pick(pages, fields, { where: FAILING, orderBy: pages.seq, limit });
}

/** One trouble however many pages are held up, and well before the publisher gives any of them up. */
export const checkPublishing: Check = {
  hasWork: (ctx) => [ctx.store.exists(pages, FAILING), hasTrouble(ctx, RELEASES_FAIL)],
  async look(ctx) {
    const failing = await failingPages(ctx, 200);
    const last = failing[0] && (await ctx.store.one(releases, ne(releases.state, "open"), desc(releases.seq)));
    const trying = failing.filter(({ state }) => state === "queued");
    if (!last || (last.state === "live" && trying.length === 0)) return endTrouble(ctx, RELEASES_FAIL);
    const wasSlow = last.state === "failed" && last.endedAt !== null && last.endedAt >= after(last.createdAt, SLOW_MS);
    const page = trying.find(({ failures }) => wasSlow || failures >= FAILURES);
    return (
      page &&
      reportTrouble(ctx, {
        ...RELEASES_FAIL,
        lasting: true,
        quotable: true,
        title: "Releases fail, so the site is not being updated",
        detail: scrubbed(`${page.path}: ${page.reason?.replaceAll('"', "'")}`),
        cure: "Read the release's log in the cockpit, under Machinery › Releases, and mend the cause. Then try again: nightdesk release retry",
        actions: [{ label: "Try again", operation: "release_retry", input: {} }],
      })
    );
  },
};
