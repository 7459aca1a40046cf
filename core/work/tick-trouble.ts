import { and, eq, lte } from "drizzle-orm";
import { outbox } from "../../d1/schema/outbox.ts";
import { troubles } from "../../d1/schema/troubles.ts";
import { among } from "../../d1/store.ts";
import { type Context, openSalvagedContext } from "../base/context.ts";
import { logError, scrubbed } from "../base/log.ts";
import type { Ports } from "../base/ports.ts";
import { messageOf } from "../base/refusal.ts";
import { SETTINGS_PATH } from "../base/settings/settings.ts";
import { after, MINUTE } from "../base/time.ts";
import { unreadableDocument } from "../governance/documents/documents.ts";
import { sendNotifications } from "../governance/notifications/notify.ts";
import { showOverdue } from "../governance/troubles/incident.ts";
import { reportTrouble, type Trouble } from "../governance/troubles/troubles.ts";
import { deliver } from "../outbox/deliver.ts";
import { alertKinds } from "../outbox/sweep.ts";

/** The kind of trouble of a part of the tick that throws. */
export const TICK_ERROR = "tick";

/** A database that hiccups once wakes nobody. */
const PATIENCE_MS = 2 * MINUTE;
/** The next tick tries again, so an error that is not reported again for this long is over. */
const OVER_AFTER_MS = 15 * MINUTE;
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
    patienceMs: PATIENCE_MS,
    expiresAt: after(ctx.now(), OVER_AFTER_MS),
  };
}

/** Takes the tick's own troubles as far as the operator, without the sweeps that usually do, since they may be what fails. */
export async function alertDirectly(ctx: Context): Promise<void> {
  const { store } = ctx;
  const overdue = and(eq(troubles.kind, TICK_ERROR), lte(troubles.showAt, ctx.now()));
  for (const row of await store.all(troubles, { where: overdue, limit: ALERTS_AT_ONCE })) await showOverdue(ctx, row);
  await sendNotifications(ctx);
  const where = and(lte(outbox.dueAt, ctx.now()), among(outbox.kind, alertKinds(ctx)));
  for (const { id } of await store.pick(outbox, { id: outbox.id }, { where, limit: ALERTS_AT_ONCE }))
    await deliver(ctx, id);
}

/** For an owner whose work could not even begin. If the database is what fails, only the log and the heartbeat can tell. */
export async function reportFailedHandOver(ports: Ports, owner: string, error: unknown): Promise<void> {
  try {
    const { ctx, unreadable } = await openSalvagedContext(ports, owner);
    const trouble = unreadable ? unreadableDocument(SETTINGS_PATH, unreadable) : tickError(ctx, "the tick", error);
    await ctx.commit(reportTrouble(ctx, trouble));
    await alertDirectly(ctx);
  } catch (unreported) {
    logError("tick", unreported, { owner });
  }
}
