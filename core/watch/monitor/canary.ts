import { and, desc, eq } from "drizzle-orm";
import { switches } from "../../../d1/schema/desk.ts";
import { pages, releases } from "../../../d1/schema/publish.ts";
import type { Context } from "../../base/context.ts";
import { KILL_SWITCH } from "../../base/switches.ts";
import { after, HOUR } from "../../base/time.ts";
import { ARTICLE } from "../../editorial/articles.ts";
import {
  currentTroubles,
  endItems,
  endTrouble,
  hasTrouble,
  reportTrouble,
} from "../../governance/troubles/troubles.ts";
import { publicUrlOf } from "../../publish/inventory.ts";
import { isServed } from "../../publish/live-check.ts";
import { targetOf } from "../../publish/targets/target-of.ts";
import type { Task } from "../../runs/task.ts";
import { callHealerForImages } from "../healer/healer.ts";
import { type Check, watcher, watchOutcome } from "../watcher.ts";
import { worklistOf } from "../worklist/worklist.ts";
import { checkQueues } from "./queues.ts";

const NOT_SERVED = { kind: "not-served" };
const HUNG = "hung";
/** What waited through a pause gets this long to move. */
const CATCH_UP_MS = 6 * HOUR;

/** Fetches the newest article as a reader would. While releases are under way or failing, the verdict is the publisher's. */
export const checkServed: Check = {
  hasWork: (ctx) => [hasTrouble(ctx, NOT_SERVED)],
  async look(ctx) {
    const release = await ctx.store.one(releases, undefined, desc(releases.seq));
    const target = await targetOf(ctx);
    if (release?.state !== "live" || release.target !== target.kind) return undefined;
    const newest = await ctx.store.one(
      pages,
      and(eq(pages.state, "live"), eq(pages.kind, ARTICLE.kind)),
      desc(pages.seq),
    );
    const known = await currentTroubles(ctx, NOT_SERVED.kind);
    const served = await isServed(ctx, target, release, newest ? [newest] : [], known.length === 0);
    if (served) return endTrouble(ctx, NOT_SERVED);
    const overtaken = (await ctx.store.one(releases, undefined, desc(releases.seq)))?.id !== release.id;
    return (
      !overtaken &&
      reportTrouble(ctx, {
        ...NOT_SERVED,
        lasting: true,
        quotable: true,
        title: "The site does not serve what was published",
        detail: `${await publicUrlOf(ctx, newest?.path ?? "/")} is missing, or is not of release ${release.number}.`,
        cure: "Open the address. Check the domain's DNS, and whether somebody deployed over the site or rolled it back at the host.",
      })
    );
  },
};

async function isPaused(ctx: Context): Promise<boolean> {
  const kill = await ctx.store.one(switches, eq(switches.name, KILL_SWITCH));
  return kill !== undefined && (!kill.enabled || ctx.now() < after(kill.changedAt ?? new Date(0), CATCH_UP_MS));
}

/** One trouble for all that has hung. Once that is dismissed, what hangs later is a new one. */
export const checkHung: Check = {
  hasWork: (ctx) => [hasTrouble(ctx, { kind: HUNG })],
  async look(ctx) {
    const { hungAfterHours } = ctx.settings.watch;
    const [worklist, known] = await Promise.all([worklistOf(ctx), currentTroubles(ctx, HUNG)]);
    const hung = new Map(
      worklist
        .filter(({ ageHours, alerted }) => ageHours >= hungAfterHours && !alerted)
        .map((item) => [`${item.kind}:${item.id}`, item]),
    );
    const untold = [...hung].filter(([name]) => !known.some(({ items }) => items[name]));
    const [first] = (await isPaused(ctx)) ? [] : untold;
    return [
      first &&
        reportTrouble(ctx, {
          kind: HUNG,
          subject: known.find(({ state }) => state === "open")?.subject ?? first[0],
          items: untold.map(([name]) => name),
          lasting: true,
          title: `Something has hung for over ${hungAfterHours} hours`,
          detail: [...hung.values()]
            .slice(0, 10)
            .map(({ title }) => title)
            .join("\n"),
          quotable: true,
          cure: `${first[1].cure} The cockpit's Worklist has all that waits.`,
        }),
      known.map((trouble) => {
        const over = Object.keys(trouble.items).filter((name) => !hung.has(name));
        return over.length > 0 && endItems(ctx, trouble, over);
      }),
    ];
  },
};

/** It looks whether or not anything suggests a fault. What it has found, the monitor then looks at again. */
export const canary: Task = watcher({
  name: "canary",
  summary: {
    en: "Checks results: that the queues drain, that the newest article is really served, and that nothing has hung.",
    de: "Prüft Ergebnisse: ob sich die Warteschlangen leeren, der neueste Artikel wirklich abrufbar ist und nichts hängt.",
  },
  schedule: "30 */6 * * *",
  async execute(ctx) {
    for (const check of [checkQueues, checkServed, checkHung]) await ctx.commit(await check.look(ctx));
    await ctx.commit(await callHealerForImages(ctx));
    return watchOutcome(ctx);
  },
});
