import { and, eq, isNull, or } from "drizzle-orm";
import { type OutboundMail, outboundMails } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { addressHash, suppress } from "../../directory/suppression.ts";
import { pauseAfterTrouble } from "../outreach/pause.ts";
import { isPublic } from "./purposes.ts";

export type Trouble = NonNullable<OutboundMail["trouble"]>;

/** Takes in a bounce or complaint about a mail of ours, from whichever source. Safe to repeat. */
export async function recordTrouble(ctx: Context, mail: OutboundMail, trouble: Trouble): Promise<void> {
  const counts = isPublic(mail.purpose);
  const reason = trouble === "complaint" ? "complaint" : "bounce";
  const noWorse = or(isNull(outboundMails.trouble), eq(outboundMails.trouble, "soft-bounce"));
  await ctx.commit(
    ctx.store.update(outboundMails, { trouble }, and(eq(outboundMails.id, mail.id), noWorse)),
    counts && trouble !== "soft-bounce" && (await suppress(ctx, addressHash(ctx, mail.recipient), reason)),
  );
  if (counts) await pauseAfterTrouble(ctx, { ...mail, trouble });
}
