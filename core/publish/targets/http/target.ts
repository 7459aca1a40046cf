import type { OutboxRow } from "../../../../d1/schema/outbox.ts";
import type { Release } from "../../../../d1/schema/publish.ts";
import type { Context } from "../../../base/context.ts";
import { MINUTE } from "../../../base/time.ts";
import type { Attempt } from "../../../outbox/effect.ts";
import { TAKEDOWN } from "../../queue.ts";
import { itemsOf } from "../../releases.ts";
import { deployEffect, deployOf, pageProblems, queueUnbuilt, refusedPages } from "../deploy.ts";
import { destinationOf, type HttpDestination } from "../destination.ts";
import { placementsOf, releaseById } from "../portable.ts";
import type { Target } from "../target.ts";
import { inventoryOf, send, sentPage, setbackOf } from "./client.ts";

const CHANGED: Attempt = { state: "failed", reason: "The target has changed." };

/** A time, since a restore can repeat a release's number. */
const versionOf = (release: Release) => release.createdAt.getTime();

async function holdsRelease(ctx: Context, to: HttpDestination, release: Release): Promise<boolean> {
  const newest = new Map((await itemsOf(ctx, release)).map(({ path, content }) => [path, content]));
  const live = await inventoryOf(ctx, to, [...newest.keys()]);
  return [...newest].every(([path, content]) => live.get(path) === (content === null ? undefined : versionOf(release)));
}

async function sendRelease(ctx: Context, to: HttpDestination, release: Release, row: OutboxRow): Promise<Attempt> {
  const [{ placements, problems: unreadable }, buried] = await Promise.all([
    placementsOf(ctx, release, to.siteUrl),
    ctx.tombstones.list(TAKEDOWN),
  ]);
  if (unreadable.length > 0) return refusedPages(ctx, row, unreadable);
  const leaving = placements.filter(({ page }) => !page).map(({ path }) => path);
  const answer = await send(ctx, to, {
    action: "release",
    version: versionOf(release),
    live: placements.flatMap(({ path, page }) => (page ? [sentPage(path, page)] : [])),
    toDraft: leaving.filter((path) => !buried.includes(path)),
    erase: leaving.filter((path) => buried.includes(path)),
  });
  if (answer.status >= 200 && answer.status < 300) return { state: "done" };
  const problems = answer.status === 422 ? pageProblems.safeParse(answer.json).data?.problems : undefined;
  return problems ? refusedPages(ctx, row, problems) : setbackOf(answer);
}

/** A release as one request. After a lost reply the inventory says whether it arrived. */
export const httpDeploy = deployEffect({
  kind: "http-deploy",
  async attempt(ctx, payload, row) {
    const to = await destinationOf(ctx);
    return to.kind === "http" ? sendRelease(ctx, to, await releaseById(ctx, payload.release), row) : CHANGED;
  },
  async recover(ctx, payload) {
    const to = await destinationOf(ctx);
    if (to.kind !== "http") return CHANGED;
    const release = await releaseById(ctx, payload.release);
    // One that only undoes a failed release has no page to ask about, so while it is open it is sent again.
    const arrived = release.state === "live" || (release.items.length > 0 && (await holdsRelease(ctx, to, release)));
    return arrived ? { state: "done" } : { state: "later", reason: "It did not arrive." };
  },
});

/** Sends signed requests to a site that the owner runs. */
export function httpTarget(ctx: Context, to: HttpDestination): Target {
  return {
    kind: "http",
    wholeSite: false,
    changesAtOnce: 20,
    serveWithinMs: 10 * MINUTE,
    queue: (release) => queueUnbuilt(ctx, httpDeploy, release),
    shows: async (release) =>
      release.items.length > 0 ? holdsRelease(ctx, to, release) : (await deployOf(ctx, release))?.state === "done",
  };
}
