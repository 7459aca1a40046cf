import { and, eq, gt, isNotNull, like, lte, ne, or } from "drizzle-orm";
import { z } from "zod";
import { type Page, pages, releases } from "../../d1/schema/publish.ts";
import { among } from "../../d1/store.ts";
import { newId } from "../base/ids.ts";
import { notFound, operation } from "../base/operation.ts";
import { refusal } from "../base/refusal.ts";
import { pageOf, paging, said } from "../base/shapes.ts";
import { KILL_SWITCH, switchRefusal } from "../base/switches.ts";
import { endTrouble } from "../governance/troubles/troubles.ts";
import { queueRun } from "../runs/queue-run.ts";
import { taskSwitch } from "../runs/task.ts";
import { PUBLISHER, TAKEDOWN, unpublished } from "./queue.ts";
import { openRelease } from "./releases.ts";

export const listReleases = operation({
  name: "release_list",
  summary: "List the site's releases, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(
    z.object({
      number: z.int(),
      state: z.enum(releases.state.enumValues),
      takedown: z.boolean(),
      createdAt: z.date(),
      paths: z.array(z.string()),
      reason: z.string().nullable(),
    }),
  ),
  async run(ctx, input) {
    const { items, next } = await ctx.store.page(releases, input);
    const changed = await ctx.store.pick(
      pages,
      { seq: pages.seq, path: pages.path },
      {
        where: among(
          pages.seq,
          items.flatMap((one) => one.items),
        ),
      },
    );
    const paths = new Map(changed.map(({ seq, path }) => [seq, path]));
    return {
      items: items.map((release) => ({ ...release, paths: release.items.flatMap((seq) => paths.get(seq) ?? []) })),
      next,
    };
  },
});

const ROLLBACK = "rollback";

export const rollBack = operation({
  name: "release_rollback",
  summary: "Publish the pages of an earlier release again, as a new release. What was taken down stays down.",
  callers: ["operator"],
  role: "editor",
  subject: ({ number }) => `release:${number}`,
  input: z.object({ number: z.int() }),
  output: said,
  async run(ctx, { number }) {
    if (!(await ctx.store.one(releases, and(eq(releases.number, number), eq(releases.state, "live")))))
      return notFound("release that went live as", number);
    if (await openRelease(ctx)) return refusal("BUSY", "A release is under way. Try again when it has ended.");
    // What differs is worked out from the live pages, which a rollback that waits is yet to change.
    if (await ctx.store.count(pages, and(eq(pages.state, "queued"), like(pages.change, `${ROLLBACK}%`))))
      return refusal("BUSY", "An earlier rollback has not gone out yet. Try again when it has.");
    const gone = await ctx.tombstones.list(TAKEDOWN);
    const [replaced, later] = await Promise.all([
      ctx.store.all(pages, {
        where: and(lte(pages.liveFrom, number), gt(pages.liveUntil, number), isNotNull(pages.content)),
      }),
      ctx.store.all(pages, { where: and(eq(pages.state, "live"), gt(pages.liveFrom, number)) }),
    ]);
    const restored = replaced.filter(({ path }) => !gone.includes(path));
    const kept = new Set([...gone, ...restored.map(({ path }) => path)]);
    const withdrawn = later.filter(({ path }) => !kept.has(path));
    if (restored.length + withdrawn.length === 0)
      return { message: `The site is as it was in release ${number}, but for takedowns.` };

    const change = { id: newId(ROLLBACK), takedown: false };
    const writes = await Promise.all(
      ctx.parts("pageKinds").flatMap((kind) => {
        const own = (page: Page) => page.kind === kind.kind;
        return [
          kind.restore(ctx, restored.filter(own), change, gone),
          kind.withdraw(ctx, withdrawn.filter(own), change),
        ];
      }),
    );
    const queued = `Queued: ${restored.length} restored, ${withdrawn.length} withdrawn.`;
    const held = await switchRefusal(ctx, [KILL_SWITCH, taskSwitch(PUBLISHER)]);
    const message = held ? `${queued} It goes out when you resume. ${held.message}` : queued;
    return (await ctx.commit(writes)) ?? { message };
  },
});

export const retryPublishing = operation({
  name: "release_retry",
  summary: "Try again, now, every page that is waiting to be retried or was given up.",
  callers: ["operator"],
  role: "editor",
  input: z.object({}),
  output: said,
  async run(ctx) {
    const stuck = and(or(eq(pages.state, "failed"), eq(pages.state, "queued")), ne(pages.failures, 0));
    const changes = await ctx.store.pick(pages, { change: pages.change }, { where: stuck, groupBy: [pages.change] });
    const no = await ctx.commit(
      ctx.store.update(pages, { state: "queued", failures: 0, notBefore: ctx.now() }, stuck),
      endTrouble(ctx, unpublished(), "obsolete"),
      queueRun(ctx, PUBLISHER, newId("retry")),
    );
    return no ?? { message: `${changes.length} queued again.` };
  },
});
