import { and, lte, not } from "drizzle-orm";
import { outbox } from "../../d1/schema/outbox.ts";
import { troubles } from "../../d1/schema/troubles.ts";
import { among } from "../../d1/store.ts";
import { type Context, openSalvagedContext } from "../base/context.ts";
import { logError, scrubbed } from "../base/log.ts";
import type { Ports } from "../base/ports.ts";
import { messageOf } from "../base/refusal.ts";
import { SETTINGS_PATH } from "../base/settings/settings.ts";
import { after, DAY, MINUTE } from "../base/time.ts";
import { unreadableDocument } from "../governance/documents/documents.ts";
import { sendNotifications } from "../governance/notifications/notify.ts";
import { current, IS_SHOWN, reportTrouble, show, type Trouble } from "../governance/troubles/troubles.ts";
import { deliver } from "../outbox/deliver.ts";
import { alertKinds } from "../outbox/sweep.ts";

/** The kind of trouble of a part of the tick that throws. */
export const TICK_ERROR = "tick";

/** Nobody is told until the same part throws again, this long after the first time. */
const AGAIN_AFTER_MS = 2 * MINUTE;
/** The next tick tries again, so an error that is not reported again for this long is over. */
const OVER_AFTER_MS = 15 * MINUTE;
const WHOLE_TICK = "the tick";
const ALERTS_AT_ONCE = 5;

/** `item` is the row that it failed on, if it was one. */
export function tickError(ctx: Context, part: string, error: unknown, item = ""): Trouble {
  return {
    kind: TICK_ERROR,
    subject: part,
    items: [item],
    title: `Work is held up by an error in ${part}`,
    detail: `${item ? `Row ${item}: ` : ""}${scrubbed(messageOf(error))}`,
    cure: "Each tick tries again, and other work goes on. The Worker's log (wrangler tail) has the whole error.",
    lasting: true,
    weight: 8,
    patienceMs: DAY,
    expiresAt: after(ctx.now(), OVER_AFTER_MS),
  };
}

/** Takes the troubles of the parts that have just failed as far as the operator, without the sweeps that usually do, since they may be what fails. */
export async function alertDirectly(ctx: Context, failed: string[]): Promise<void> {
  const { store } = ctx;
  const again = and(
    current({ kind: TICK_ERROR }),
    among(troubles.subject, failed),
    not(IS_SHOWN),
    lte(troubles.since, after(ctx.now(), -AGAIN_AFTER_MS)),
  );
  for (const row of await store.all(troubles, { where: again })) await ctx.commit(show(ctx, row));
  await sendNotifications(ctx);
  const where = and(lte(outbox.dueAt, ctx.now()), among(outbox.kind, alertKinds(ctx)));
  for (const { id } of await store.pick(outbox, { id: outbox.id }, { where, limit: ALERTS_AT_ONCE }))
    await deliver(ctx, id);
}

/** For an owner whose work could not even begin. If the database is what fails, only the log and the heartbeat can tell. */
export async function reportFailedHandOver(ports: Ports, owner: string, error: unknown): Promise<void> {
  try {
    const { ctx, unreadable } = await openSalvagedContext(ports, owner);
    const trouble = unreadable ? unreadableDocument(SETTINGS_PATH, unreadable) : tickError(ctx, WHOLE_TICK, error);
    await ctx.commit(reportTrouble(ctx, trouble));
    await alertDirectly(ctx, [WHOLE_TICK]);
  } catch (unreported) {
    logError("tick", unreported, { owner });
  }
}
