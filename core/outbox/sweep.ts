import { and, eq, isNotNull, lte } from "drizzle-orm";
import { outbox } from "../../d1/schema/outbox.ts";
import { among } from "../../d1/store.ts";
import type { Context, Write } from "../base/context.ts";
import type { Sweep } from "../base/parts.ts";
import { after, MINUTE } from "../base/time.ts";
import { deliver } from "./deliver.ts";

const BATCH = 100;

/** Wakes overdue rows again. Alerts and retries are attempted on the spot, since the queue may be what failed. */
export const outboxSweep: Sweep = {
  due: outbox.dueAt,
  async advance(ctx) {
    const alerts = ctx.parts("effects").flatMap((effect) => (effect.alert ? [effect.kind] : []));
    const due = lte(outbox.dueAt, ctx.now());
    const rows = await ctx.store.all(outbox, { where: due, orderBy: outbox.dueAt, limit: BATCH });
    const { own = [], queued = [] } = Object.groupBy(rows, (row) =>
      alerts.includes(row.kind) || row.attempts > 0 ? "own" : "queued",
    );
    const ids = queued.map((row) => row.id);
    await ctx.commit(
      ctx.store.update(outbox, { dueAt: after(ctx.now(), MINUTE) }, and(due, among(outbox.id, ids))),
      ids.map((id) => ({ to: "outbox", id })),
    );
    await Promise.all(own.map((row) => deliver(ctx, row.id)));
  },
};

/** Has the next tick look again at everything that waits, as after a switch was turned on. A row without a deadline waits for a person. */
export function recheckOutbox(ctx: Context): Write {
  return ctx.store.update(outbox, { dueAt: ctx.now() }, and(eq(outbox.state, "pending"), isNotNull(outbox.dueAt)));
}
