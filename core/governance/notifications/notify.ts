import { and, count, eq, isNotNull, lte, type SQL } from "drizzle-orm";
import { z } from "zod";
import { type Approval, approvals } from "../../../d1/schema/governance.ts";
import { among, rarely } from "../../../d1/store.ts";
import { type Desk, onlyIf, type Write } from "../../desk/desk.ts";
import { cockpitUrl } from "../../desk/operation.ts";
import type { Sweep } from "../../desk/parts.ts";
import { type Effect, enqueue } from "../../outbox/effect.ts";
import { escalation } from "../approvals/escalations.ts";
import { outsideQuietHours } from "./digest-time.ts";

/** Words and a link to the cockpit. It carries no power to decide. */
export const notification = z.object({ title: z.string(), message: z.string(), link: z.string(), urgent: z.boolean() });
export type Notification = z.infer<typeof notification>;

/** A way to reach the operator. */
export interface Channel {
  effect: Effect<Notification>;
  configured(desk: Desk): boolean;
}

declare module "../../desk/parts.ts" {
  interface Parts {
    channels: Channel;
  }
}

const LISTED = 10;
const ALERTS_AT_ONCE = 3;

/** Tells the operator on every configured channel, once for each `key`. */
export function notify(desk: Desk, key: string, content: Notification): Write {
  return desk
    .parts("channels")
    .map((channel) => channel.configured(desk) && enqueue(desk, channel.effect, key, content));
}

const MAX_CAUSE = 400;

/** An incident's alert says what to do, since whoever it wakes may not be able to open the cockpit. */
function wordsOf({ kind, title, payload }: Approval): string {
  if (kind !== escalation.kind) return title;
  const { cause, cure, quotable } = escalation.payload.parse(payload);
  return [title, ...(quotable ? [cause.slice(0, MAX_CAUSE).toWellFormed()] : []), `What to do: ${cure}`].join("\n");
}

function alertOf(desk: Desk, approval: Approval): Write {
  const link = cockpitUrl(desk, `approvals/${approval.id}`);
  return notify(desk, approval.id, { title: desk.settings.site.name, message: wordsOf(approval), link, urgent: true });
}

/** One notification for all that `where` matches. */
async function digestOf(desk: Desk, where: SQL | undefined, urgent: boolean): Promise<Write> {
  const total = await desk.store.count(approvals, where);
  const listed = await desk.store.all(approvals, { where, orderBy: approvals.seq, limit: LISTED });
  const lines = listed.map(({ title, reminded }) => `• ${reminded ? "Reminder: " : ""}${title}`);
  const message = [...lines, ...(total > LISTED ? [`… and ${total - LISTED} more`] : [])].join("\n");
  const title = `${desk.settings.site.name}: ${total} waiting for you`;
  return [
    onlyIf(eq(desk.store.select(approvals, count(), where), total), "CHANGED", "The inbox changed meanwhile."),
    listed[0] &&
      notify(desk, `digest:${listed[0].id}:${desk.now().getTime()}`, {
        title,
        message,
        link: cockpitUrl(desk, "approvals"),
        urgent,
      }),
    desk.store.update(approvals, { notifyAt: null }, where),
  ];
}

/** An incident alerts by itself and at once. All else shares one digest, outside the quiet hours. */
export const notificationSweep: Sweep = {
  due: approvals.notifyAt,
  async advance(desk) {
    const now = desk.now();
    const untold = (urgent: boolean) =>
      and(
        rarely(isNotNull(approvals.notifyAt)),
        eq(and(eq(approvals.urgent, true), eq(approvals.reminded, false)) as SQL, Number(urgent)),
      );

    const incidents = await desk.store.all(approvals, { where: untold(true), limit: ALERTS_AT_ONCE + 1 });
    const told = desk.store.update(
      approvals,
      { notifyAt: null },
      among(
        approvals.id,
        incidents.map(({ id }) => id),
      ),
    );
    await desk.commit(
      incidents.length > ALERTS_AT_ONCE
        ? await digestOf(desk, untold(true), true)
        : [incidents.map((one) => alertOf(desk, one)), told],
    );

    const due = and(untold(false), lte(approvals.notifyAt, now));
    if (!(await desk.store.one(approvals, due))) return;
    const sendAt = outsideQuietHours(desk, now);
    await desk.commit(
      sendAt > now
        ? desk.store.update(approvals, { notifyAt: sendAt }, due)
        : await digestOf(desk, untold(false), false),
    );
  },
};
