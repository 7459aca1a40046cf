import { and, desc, eq, gt, lt, not } from "drizzle-orm";
import { type Page, pages, type Release, releases } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { audited } from "../desk/audit.ts";
import { type Desk, onlyIf, type Write } from "../desk/desk.ts";
import { newId } from "../desk/ids.ts";
import { type Refusal, refusal } from "../desk/refusal.ts";
import { clearIncident } from "../governance/approvals/escalations.ts";
import { kindOf } from "./queue.ts";
import { deleteSpentReleaseFiles } from "./release-files.ts";
import type { SnapshotHead } from "./snapshot-format.ts";
import type { Target } from "./targets/target.ts";

export function openRelease(desk: Desk): Promise<Release | undefined> {
  return desk.store.one(releases, eq(releases.state, "open"));
}

export function liveRelease(desk: Desk): Promise<Release | undefined> {
  return desk.store.one(releases, eq(releases.state, "live"), desc(releases.seq));
}

/** The releases to a target that came after the last one to go live, oldest first. */
export async function sinceLastLive(desk: Desk, target: Release["target"]): Promise<Release[]> {
  const live = await liveRelease(desk);
  return desk.store.all(releases, {
    where: and(gt(releases.seq, live?.seq ?? 0), eq(releases.target, target)),
    orderBy: releases.seq,
  });
}

export function itemsOf(desk: Desk, release: Release): Promise<Page[]> {
  return desk.store.all(pages, { where: among(pages.seq, release.items), orderBy: pages.seq });
}

/** Freezes the site as it will be with these items. */
export async function startRelease(
  desk: Desk,
  target: Target,
  items: Page[],
  site: SnapshotHead["site"],
): Promise<Release | Refusal> {
  const number = ((await desk.store.one(releases, undefined, desc(releases.seq)))?.number ?? 0) + 1;
  const id = newId(`r${number}`);
  const seqs = items.map(({ seq }) => seq);
  const takedown = items.some((item) => item.takedown);
  if (takedown) await deleteSpentReleaseFiles(desk);
  await target.freeze?.({ release: id, site }, items);
  const overtaken = desk.store.exists(
    pages,
    and(eq(pages.state, "queued"), eq(pages.takedown, true), not(among(pages.seq, seqs))),
  );
  const no = await desk.commit(
    onlyIf(not(overtaken), "OVERTAKEN", "A takedown came first."),
    onlyIf(not(desk.store.exists(releases, eq(releases.state, "open"))), "OVERTAKEN", "Another release is under way."),
    desk.store.insert(releases, {
      number,
      id,
      takedown,
      target: target.kind,
      state: "open",
      items: seqs,
      site: JSON.stringify(site),
      createdAt: desk.now(),
    }),
  );
  return no ?? (await openRelease(desk)) ?? refusal("OVERTAKEN", "A takedown came first.");
}

export function endRelease(desk: Desk, release: Release, state: "live" | "failed", reason: string | null): Write {
  const stillOpen = and(eq(releases.id, release.id), eq(releases.state, "open"));
  return [
    onlyIf(desk.store.exists(releases, stillOpen), "OVERTAKEN", "A takedown came first."),
    desk.store.update(releases, { state, reason, endedAt: desk.now() }, stillOpen),
    audited(desk, "release_end", release.id, state.toUpperCase()),
  ];
}

/** Records a release that the site has been seen to serve. */
export function markLive(desk: Desk, release: Release, items: Page[]): Write {
  const { store } = desk;
  return [
    endRelease(desk, release, "live", null),
    clearIncident(desk, "publishing"),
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
      page.content !== null && kindOf(desk, page)?.wentLive(desk, page),
      page.content !== null && desk.parts("liveListeners").map((listener) => listener(desk, page)),
    ]),
  ];
}
