import { setTimeout as sleep } from "node:timers/promises";
import type { Page, Release } from "../../d1/schema/publish.ts";
import { addressOf } from "../base/addresses.ts";
import type { Context } from "../base/context.ts";
import { siteUrlOf } from "./inventory.ts";
import { kindOf } from "./queue.ts";
import { siteAt } from "./releases.ts";
import type { Target } from "./targets/target.ts";
import { visit, visitAfresh } from "./targets/visit.ts";

/** Pages serves an upload within seconds. Another host is asked once, and again by the next run. */
const PAUSES_MS = [0, 250, 1000, 3000];
const PAGES_CHECKED = 20;

async function serves(ctx: Context, target: Target, release: Release, items: Page[]): Promise<boolean> {
  const site = await siteUrlOf(ctx);
  if (!(await target.shows(release, site))) return false;
  const check = async ({ path: stored, content }: Page) => {
    const path = addressOf(siteAt(release), stored);
    const response = await (content === null ? visit : visitAfresh)(ctx, site + path, release);
    await response.body?.cancel();
    if (content !== null) return response.status === 200;
    // A profile that was merged into another leaves a redirect.
    const ledAway = response.redirected && new URL(response.url).pathname.replace(/\/?$/, "/") !== path;
    return ledAway || [404, 410].includes(response.status);
  };
  const newest = [...new Map(items.map((page) => [page.path, page])).values()].filter((page) =>
    page.takedown ? page.content === null : !kindOf(ctx, page)?.optional?.(ctx),
  );
  return (await Promise.all(newest.slice(-PAGES_CHECKED).map(check))).every(Boolean);
}

/** Whether the site itself hands back this release and its pages. With `patience` it is given a few seconds to. */
export async function isServed(
  ctx: Context,
  target: Target,
  release: Release,
  items: Page[],
  patience: boolean,
): Promise<boolean> {
  for (const pause of patience && target.wholeSite ? PAUSES_MS : [0]) {
    await sleep(pause);
    if (await serves(ctx, target, release, items).catch(() => false)) return true;
  }
  return false;
}
