import type { OutboxRow } from "../../../../d1/schema/outbox.ts";
import type { Release } from "../../../../d1/schema/publish.ts";
import { addressOf, formerAddresses } from "../../../base/addresses.ts";
import type { Context } from "../../../base/context.ts";
import { MINUTE } from "../../../base/time.ts";
import type { Attempt } from "../../../outbox/effect.ts";
import { TAKEDOWN } from "../../queue.ts";
import { itemsOf, siteAt } from "../../releases.ts";
import { deployEffect, deployOf, pageProblems, queueUnbuilt, refusedPages } from "../deploy.ts";
import { destinationOf, type HttpDestination } from "../destination.ts";
import { type Placement, placementsOf, releaseById } from "../portable.ts";
import type { Target } from "../target.ts";
import { inventoryOf, send, sentPage, setbackOf } from "./client.ts";

const CHANGED: Attempt = { state: "failed", reason: "The target has changed." };

/** A time, since a restore can repeat a release's number. */
const versionOf = (release: Release) => release.createdAt.getTime();

async function holdsRelease(ctx: Context, to: HttpDestination, release: Release): Promise<boolean> {
  const items = await itemsOf(ctx, release);
  const newest = new Map(items.map(({ path, content }) => [addressOf(siteAt(release), path), content]));
  const live = await inventoryOf(ctx, to, [...newest.keys()]);
  return [...newest].every(([path, content]) => live.get(path) === (content === null ? undefined : versionOf(release)));
}

async function sendRelease(ctx: Context, to: HttpDestination, release: Release, row: OutboxRow): Promise<Attempt> {
  const [{ placements, problems: unreadable }, buried] = await Promise.all([
    placementsOf(ctx, release, to.siteUrl),
    ctx.tombstones.list(TAKEDOWN),
  ]);
  if (unreadable.length > 0) return refusedPages(ctx, row, unreadable);
  const site = siteAt(release);
  // A former address is emptied too, so that a receiver which knows nothing of redirects keeps no stale copy there.
  const emptied = ({ path, address, page }: Placement) => [...(page ? [] : [address]), ...formerAddresses(site, path)];
  const answer = await send(ctx, to, {
    action: "release",
    version: versionOf(release),
    live: placements.flatMap(({ address, page }) => (page ? [sentPage(address, page)] : [])),
    toDraft: placements.filter(({ path }) => !buried.includes(path)).flatMap(emptied),
    erase: placements.filter(({ path }) => buried.includes(path)).flatMap(emptied),
  });
  if (answer.status >= 200 && answer.status < 300) return { state: "done" };
  const problems = answer.status === 422 ? pageProblems.safeParse(answer.json).data?.problems : undefined;
  if (!problems) return setbackOf(answer);
  const storedAt = (named: string) => placements.find(({ address }) => address === named)?.path ?? named;
  return refusedPages(
    ctx,
    row,
    problems.map((problem) => ({ ...problem, path: storedAt(problem.path) })),
  );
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
