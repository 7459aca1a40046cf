import { and, desc, eq, gt, lt, not } from "drizzle-orm";
import { type Page, pages, type Release, releases } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { audited } from "../base/audit.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { endTrouble } from "../governance/troubles/troubles.ts";
import { kindOf, unpublished } from "./queue.ts";
import { deleteSpentReleaseFiles } from "./release-files.ts";
import type { SnapshotHead } from "./snapshot-format.ts";
import type { Target } from "./targets/target.ts";

export function openRelease(ctx: Context): Promise<Release | undefined> {
  return ctx.store.one(releases, eq(releases.state, "open"));
}

export function liveRelease(ctx: Context): Promise<Release | undefined> {
  return ctx.store.one(releases, eq(releases.state, "live"), desc(releases.seq));
}

/** The releases to a target that came after the last one to go live, oldest first. */
export async function sinceLastLive(ctx: Context, target: Release["target"]): Promise<Release[]> {
  const live = await liveRelease(ctx);
  return ctx.store.all(releases, {
    where: and(gt(releases.seq, live?.seq ?? 0), eq(releases.target, target)),
    orderBy: releases.seq,
  });
}

/** The settings with which a release was started. */
export function siteAt(release: Pick<Release, "site">): SnapshotHead["site"] {
  return JSON.parse(release.site);
}

export function itemsOf(ctx: Context, release: Release): Promise<Page[]> {
  return ctx.store.all(pages, { where: among(pages.seq, release.items), orderBy: pages.seq });
}

/** Freezes the site as it will be with these items. */
export async function startRelease(
  ctx: Context,
  target: Target,
  items: Page[],
  site: SnapshotHead["site"],
): Promise<Release | Refusal> {
  const number = ((await ctx.store.one(releases, undefined, desc(releases.seq)))?.number ?? 0) + 1;
  const id = newId(`r${number}`);
  const seqs = items.map(({ seq }) => seq);
  const takedown = items.some((item) => item.takedown);
  if (takedown) await deleteSpentReleaseFiles(ctx);
  await target.freeze?.({ release: id, site }, items);
  const overtaken = ctx.store.exists(
    pages,
    and(eq(pages.state, "queued"), eq(pages.takedown, true), not(among(pages.seq, seqs))),
  );
  const no = await ctx.commit(
    onlyIf(not(overtaken), "OVERTAKEN", "A takedown came first."),
    onlyIf(not(ctx.store.exists(releases, eq(releases.state, "open"))), "OVERTAKEN", "Another release is under way."),
    ctx.store.insert(releases, {
      number,
      id,
      takedown,
      target: target.kind,
      state: "open",
      items: seqs,
      site: JSON.stringify(site),
      createdAt: ctx.now(),
    }),
  );
  return no ?? (await openRelease(ctx)) ?? refusal("OVERTAKEN", "A takedown came first.");
}

export function endRelease(ctx: Context, release: Release, state: "live" | "failed", reason: string | null): Write {
  const stillOpen = and(eq(releases.id, release.id), eq(releases.state, "open"));
  return [
    onlyIf(ctx.store.exists(releases, stillOpen), "OVERTAKEN", "A takedown came first."),
    ctx.store.update(releases, { state, reason, endedAt: ctx.now() }, stillOpen),
    audited(ctx, "release_end", release.id, state.toUpperCase()),
  ];
}

/** Records a release that the site has been seen to serve. */
export function markLive(ctx: Context, release: Release, items: Page[]): Write {
  const { store } = ctx;
  return [
    endRelease(ctx, release, "live", null),
    endTrouble(ctx, unpublished("")),
    items.map((page) => [
      store.update(
        pages,
        { state: "retired", liveUntil: release.number },
        and(eq(pages.path, page.path), eq(pages.state, "live")),
      ),
      store.update(
        pages,
        { state: "retired" },
        and(eq(pages.path, page.path), eq(pages.state, "queued"), lt(pages.seq, page.seq)),
      ),
      store.update(
        pages,
        { state: page.content === null ? "retired" : "live", liveFrom: release.number, reason: null },
        eq(pages.seq, page.seq),
      ),
      page.content !== null && kindOf(ctx, page)?.wentLive(ctx, page),
      page.content !== null && ctx.parts("liveListeners").map((listener) => listener(ctx, page)),
    ]),
  ];
}
