import { and, eq, isNotNull, lte, not, or } from "drizzle-orm";
import { outbox } from "../../d1/schema/outbox.ts";
import { among } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { rowSweep, type Sweep } from "../base/parts.ts";
import { after, MINUTE } from "../base/time.ts";
import { deliver } from "./deliver.ts";

const WOKEN_AT_ONCE = 1000;

export function alertKinds(ctx: Context): string[] {
  return ctx.parts("effects").flatMap(({ kind, alert }) => (alert ? [kind] : []));
}

/** Wakes overdue rows again. Alerts and retries are attempted on the spot, since the queue may be what failed. */
export const outboxSweep: Sweep = {
  ...rowSweep(outbox, outbox.dueAt, (ctx, { id }) => deliver(ctx, id)),
  async advance(ctx) {
    const untried = and(lte(outbox.dueAt, ctx.now()), eq(outbox.attempts, 0), not(among(outbox.kind, alertKinds(ctx))));
    const rows = await ctx.store.pick(outbox, { id: outbox.id }, { where: untried, limit: WOKEN_AT_ONCE });
    const ids = rows.map(({ id }) => id);
    if (ids.length === 0) return;
    await ctx.commit(
      ctx.store.update(outbox, { dueAt: after(ctx.now(), MINUTE) }, and(untried, among(outbox.id, ids))),
      ids.map((id) => ({ to: "outbox", id })),
    );
  },
};

/** Has all that a switch or a gate holds back ask again. A row without a deadline waits for a person. */
export function resumeEffects(ctx: Context): Unconditional {
  const held = or(eq(outbox.held, true), eq(outbox.attempts, 0));
  const waiting = and(among(outbox.state, ["pending", "unknown"]), isNotNull(outbox.dueAt), held);
  return ctx.store.update(outbox, { dueAt: ctx.now(), reason: null }, waiting);
}
