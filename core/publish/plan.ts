import { and, desc, eq, gte, ne, type SQL, sql } from "drizzle-orm";
import { audit } from "../../d1/schema/desk.ts";
import { outbox } from "../../d1/schema/outbox.ts";
import { type Page, pages, releases } from "../../d1/schema/publish.ts";
import { runs } from "../../d1/schema/runs.ts";
import { among } from "../../d1/store.ts";
import type { Context } from "../base/context.ts";
import { after, DAY, MINUTE } from "../base/time.ts";
import { siteOf, siteUrlOf } from "./inventory.ts";
import { momentsIn, pageDates } from "./page-dates.ts";
import { CACHED_MS, closedAddresses } from "./pages-api/removed.ts";
import { kindOf, PUBLISHER, TAKEDOWN } from "./queue.ts";
import { liveRelease, sinceLastLive } from "./releases.ts";
import { MAX_FAILURES, nextItems } from "./selection.ts";
import { deployId } from "./targets/deploy.ts";
import type { Target } from "./targets/target.ts";

const DATES_WAIT_MS = 30 * DAY;

const { seq, path, change, takedown, alone, failures, notBefore } = pages;

export async function dueItems(ctx: Context, target: Target): Promise<Page[]> {
  const queued = await ctx.store.pick(
    pages,
    { seq, path, change, takedown, alone, failures, notBefore },
    { where: eq(pages.state, "queued"), orderBy: seq },
  );
  const due = nextItems(queued, ctx.now(), target.changesAtOnce);
  return due.length === 0
    ? []
    : ctx.store.all(pages, {
        where: among(
          seq,
          due.map((page) => page.seq),
        ),
        orderBy: seq,
      });
}

/** Whether the site's settings differ from those of the live release, and have not been tried often enough. */
async function settingsChanged(ctx: Context): Promise<boolean> {
  const live = await liveRelease(ctx);
  const site = live && JSON.stringify(await siteOf(ctx));
  if (!live || live.site === site) return false;
  const recent = await ctx.store.all(releases, { orderBy: desc(releases.seq), limit: MAX_FAILURES });
  return !recent.every((release) => release.state === "failed" && release.site === site);
}

/** Whether a release failed after its pages were sent. Left there, they could break every later build of the owner's site. */
async function leftBehind(ctx: Context, target: Target): Promise<boolean> {
  const failed = await sinceLastLive(ctx, target.kind);
  if (failed.at(-1)?.items.length === 0) return false;
  return (
    failed.length > 0 &&
    (await ctx.store.count(outbox, and(among(outbox.id, failed.map(deployId)), eq(outbox.state, "done")))) > 0
  );
}

/** Whether a release that failed its live check has taken the place of the last good one. */
async function displaced(ctx: Context, target: Target): Promise<boolean> {
  const live = (await leftBehind(ctx, target)) && (await liveRelease(ctx));
  return live ? !(await target.shows(live, await siteUrlOf(ctx)).catch(() => false)) : false;
}

/** Whether the site still names removed addresses that no cache holds any more. One may be an erased person's name. */
async function namesTheGone(ctx: Context): Promise<boolean> {
  const last = await ctx.store.one(releases, undefined, desc(releases.seq));
  const isOld = last?.endedAt && after(last.endedAt, CACHED_MS) < ctx.now();
  return Boolean(isOld) && (await closedAddresses(ctx)).length > 0;
}

/** Whether a site that has had no release for a month shows older dates than it could. */
async function datesAreBehind(ctx: Context): Promise<boolean> {
  const last = await ctx.store.one(releases, undefined, desc(releases.seq));
  if (!last?.endedAt || after(last.endedAt, DATES_WAIT_MS) > ctx.now()) return false;
  const since = last.endedAt.toISOString();
  return [...(await pageDates(ctx)).values()].flatMap(momentsIn).some((moment) => moment > since);
}

/** Whether a release is called for although no page is due. */
export async function outOfStep(ctx: Context, target: Target): Promise<boolean> {
  if (!target.wholeSite) return leftBehind(ctx, target);
  return (
    (await settingsChanged(ctx)) || (await displaced(ctx, target)) || (await namesTheGone(ctx)) || datesAreBehind(ctx)
  );
}

/** The site's settings and facts change only by something that the audit log records. */
export function releaseHasWork(ctx: Context): SQL[] {
  const { store } = ctx;
  const lastLook = store.newest(runs, runs.startedAt, and(eq(runs.task, PUBLISHER), eq(runs.state, "idle")));
  return [
    store.exists(pages, eq(pages.state, "queued")),
    ne(store.newest(releases, releases.state), "live"),
    // Once, when the last release has become old enough for `namesTheGone`.
    sql`${store.newest(releases, releases.endedAt)} + ${CACHED_MS} between ${lastLook} and ${ctx.now().getTime()}`,
    // An entry is written a moment after its time was taken.
    gte(store.newest(audit, audit.at), sql`coalesce(${lastLook} - ${MINUTE}, 0)`),
  ];
}

/** After a restore the database can hold pages that were since taken down. Their tombstones take them down again. */
export async function honourTombstones(ctx: Context): Promise<void> {
  const buried = await ctx.tombstones.list(TAKEDOWN);
  if (buried.length === 0) return;
  const where = and(among(pages.path, buried), among(pages.state, ["live", "queued"]));
  const found = await ctx.store.pick(
    pages,
    { kind: pages.kind, subject: pages.subject },
    { where, groupBy: [pages.subject] },
  );
  for (const page of found) await kindOf(ctx, page)?.takeDown(ctx, page.subject);
}
