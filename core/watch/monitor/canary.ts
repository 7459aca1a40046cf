import { and, desc, eq } from "drizzle-orm";
import { switches } from "../../../d1/schema/desk.ts";
import { pages, releases } from "../../../d1/schema/publish.ts";
import { faults } from "../../../d1/schema/watch.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { KILL_SWITCH } from "../../base/switches.ts";
import { after, HOUR } from "../../base/time.ts";
import { ARTICLE } from "../../editorial/articles.ts";
import { clearIncident, escalate } from "../../governance/approvals/escalations.ts";
import { siteUrlOf } from "../../publish/inventory.ts";
import { isServed } from "../../publish/live-check.ts";
import { targetOf } from "../../publish/targets/target-of.ts";
import type { Task } from "../../runs/task.ts";
import {
  anyKnown,
  type Check,
  clearFault,
  knownFaults,
  knownUnder,
  noteFault,
  raiseFault,
  watchOutcome,
} from "../faults.ts";
import { callHealerForImages } from "../healer/healer.ts";
import { watcher } from "../watcher.ts";
import { worklistOf } from "../worklist/worklist.ts";
import { checkQueues } from "./queues.ts";

const NOT_SERVED = "not-served";
const HUNG = "hung";
/** What waited through a pause gets this long to move. */
const CATCH_UP_MS = 6 * HOUR;

/** Fetches the newest article as a reader would. While releases are under way or failing, the verdict is the publisher's. */
export const checkServed: Check = {
  hasWork: (ctx) => [anyKnown(ctx, NOT_SERVED)],
  async look(ctx, known) {
    const release = await ctx.store.one(releases, undefined, desc(releases.seq));
    const target = await targetOf(ctx);
    if (release?.state !== "live" || release.target !== target.kind) return undefined;
    const newest = await ctx.store.one(
      pages,
      and(eq(pages.state, "live"), eq(pages.kind, ARTICLE.kind)),
      desc(pages.seq),
    );
    const served = await isServed(ctx, target, release, newest ? [newest] : [], !known.has(NOT_SERVED));
    if (served) return clearFault(ctx, known, NOT_SERVED);
    const overtaken = (await ctx.store.one(releases, undefined, desc(releases.seq)))?.id !== release.id;
    return (
      !overtaken &&
      raiseFault(ctx, known, {
        subject: NOT_SERVED,
        title: "The site does not serve what was published",
        cause: `${await siteUrlOf(ctx)}${newest?.path ?? "/"} is missing, or is not of release ${release.number}.`,
        cure: "Open the address. Check the domain's DNS, and whether somebody deployed over the site or rolled it back at the host.",
      })
    );
  },
};

async function isPaused(ctx: Context): Promise<boolean> {
  const kill = await ctx.store.one(switches, eq(switches.name, KILL_SWITCH));
  return kill !== undefined && (!kill.enabled || ctx.now() < after(kill.changedAt ?? new Date(0), CATCH_UP_MS));
}

/** One incident for all that has hung. Each item is remembered, so that it alerts once and hides no later one. */
export const checkHung: Check = {
  hasWork: (ctx) => [anyKnown(ctx, `${HUNG}:`)],
  async look(ctx, known) {
    const { hungAfterHours } = ctx.settings.watch;
    const hung = (await worklistOf(ctx))
      .filter(({ ageHours, alerted }) => ageHours >= hungAfterHours && !alerted)
      .map((item) => ({ ...item, subject: `${HUNG}:${item.kind}:${item.id}` }));
    const over = knownUnder(known, `${HUNG}:`).filter((subject) => !hung.some((item) => item.subject === subject));
    const fresh = (await isPaused(ctx)) ? [] : hung.filter(({ subject }) => !known.has(subject));
    const [first] = fresh;
    return [
      over.length > 0 && ctx.store.delete(faults, among(faults.subject, over)),
      over.length > 0 && hung.length === 0 && clearIncident(ctx, HUNG),
      fresh.map(({ subject }) => noteFault(ctx, subject)),
      first &&
        escalate(ctx, {
          subject: HUNG,
          title: `Something has hung for over ${hungAfterHours} hours`,
          cause: fresh
            .slice(0, 10)
            .map(({ title }) => title)
            .join("\n"),
          quotable: true,
          cure: `${first.cure} The cockpit's Worklist has all that waits.`,
        }),
    ];
  },
};

/** It looks without waiting for a sign. What it has found, each patrol then looks at again. */
export const canary: Task = watcher({
  name: "canary",
  summary:
    "Checks results: that the queues drain, that the newest article is really served, and that nothing has hung.",
  schedule: "30 */6 * * *",
  async execute(ctx) {
    const known = await knownFaults(ctx);
    for (const check of [checkQueues, checkServed, checkHung]) await ctx.commit(await check.look(ctx, known));
    await ctx.commit(await callHealerForImages(ctx));
    return watchOutcome(ctx);
  },
});
