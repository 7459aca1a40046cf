import { and, eq, inArray, isNull, or } from "drizzle-orm";
import { type OutboundMail, outboundMails, threads } from "../../../d1/schema/mail.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { localTime } from "../../base/time.ts";
import { addressHash, suppress } from "../../directory/suppression.ts";
import { pauseAfterTrouble } from "../outreach/pause.ts";
import { isPublic } from "./purposes.ts";
import { recallOutreach } from "./recall.ts";

export type Trouble = NonNullable<OutboundMail["trouble"]>;

const { trouble: troubles } = outboundMails;

/** Whether another mail to this address, which left on another day, has bounced for good too. */
async function bouncedOnAnotherDay(ctx: Context, { recipient, claimedAt }: OutboundMail): Promise<boolean> {
  const theirThreads = ctx.store.select(threads, threads.id, eq(threads.address, recipient));
  const where = and(
    rarely(inArray(outboundMails.threadId, theirThreads)),
    eq(troubles, "permanent-bounce"),
    eq(outboundMails.recipient, recipient),
  );
  const dayOf = (time: Date | null) => localTime(time ?? ctx.now(), ctx.settings.timeZone).day;
  const bounced = await ctx.store.pick(outboundMails, { at: outboundMails.claimedAt }, { where });
  return bounced.some(({ at }) => dayOf(at) !== dayOf(claimedAt));
}

/** Takes in a bounce or complaint about a mail of ours, from whichever source. Safe to repeat. */
export async function recordTrouble(ctx: Context, mail: OutboundMail, trouble: Trouble): Promise<void> {
  const counts = isPublic(mail.purpose);
  const reason = trouble === "complaint" ? "complaint" : "bounce";
  const isPermanent = trouble === "permanent-bounce";
  const suppresses = isPermanent ? await bouncedOnAnotherDay(ctx, mail) : trouble !== "soft-bounce";
  const milder = troubles.enumValues.slice(0, troubles.enumValues.indexOf(trouble));
  const getsWorse = and(eq(outboundMails.id, mail.id), or(isNull(troubles), among(troubles, milder)));
  await ctx.commit(
    ctx.store.update(outboundMails, { trouble }, getsWorse),
    counts && suppresses && (await suppress(ctx, addressHash(ctx, mail.recipient), reason)),
    counts && isPermanent && recallOutreach(ctx, mail.recipient),
  );
  if (counts) await pauseAfterTrouble(ctx, { ...mail, trouble });
}
