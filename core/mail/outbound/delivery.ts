import type { OutboundMail } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { outboxId } from "../../outbox/effect.ts";
import { mailEffect } from "./send.ts";

/** Each mail with the state of its outbox row, and the reason why it waits or failed. */
export async function withDelivery(
  ctx: Context,
  mails: OutboundMail[],
): Promise<(Omit<OutboundMail, "state"> & { state: string; reason: string | null })[]> {
  const rows = await ctx.store.all(outbox, {
    where: among(
      outbox.id,
      mails.map(({ id }) => outboxId(mailEffect, id)),
    ),
  });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return mails.map((mail) => {
    const row = byId.get(outboxId(mailEffect, mail.id));
    const reason = row?.reason ?? (mail.state === "draft" ? "It waits for approval." : null);
    return { ...mail, state: mail.sentAt ? "sent" : (row?.state ?? mail.state), reason };
  });
}
