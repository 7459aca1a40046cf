import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { outboundMails, threads } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { idOf } from "../../base/ids.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { wakeWaiting } from "../../base/waiting.ts";
import { endTrouble } from "../../governance/troubles/troubles.ts";
import { accountOf, type MailAccount } from "../account.ts";

/** The Email Worker refuses mail for such an address, which makes the sender's server write a real bounce. */
export const DEAD_MAILBOX = "no-such-mailbox";

/** What the test threads are about. Another mailbox or reply address needs a new test. */
export function smtpSetupId({ smtp, address }: MailAccount): string {
  return idOf("smtp", smtp?.host ?? "", smtp?.from ?? "", address);
}

export async function smtpProof(ctx: Context, account: MailAccount): Promise<{ reply: boolean; bounce: boolean }> {
  const isTest = and(eq(threads.origin, "test"), eq(threads.about, smtpSetupId(account)));
  const inTest = inArray(outboundMails.threadId, ctx.store.select(threads, threads.id, isTest));
  const [replied, bounced] = await Promise.all([
    ctx.store.one(threads, and(isTest, isNotNull(threads.heardAt))),
    // A refusal on the spot leaves `sentAt` empty, and shows nothing about the way back.
    ctx.store.one(outboundMails, and(inTest, isNotNull(outboundMails.sentAt), isNotNull(outboundMails.trouble))),
  ]);
  return { reply: replied !== undefined, bounce: bounced !== undefined };
}

/** Why nobody may be written to first by SMTP; undefined if they may. */
export async function smtpRefusal(ctx: Context, account: MailAccount): Promise<Refusal | undefined> {
  if (!account.smtp)
    return refusal("NO_SMTP", "Mail without consent goes only by SMTP. Add smtp to the secret MAIL_ACCOUNTS.");
  const { reply, bounce } = await smtpProof(ctx, account);
  if (reply && bounce) return undefined;
  return refusal(
    "SMTP_UNTESTED",
    "A test reply and a test bounce have to find their way back first. Run: nightdesk mail test",
  );
}

export const SMTP_UNREADY = { kind: "outreach-smtp" };

/** Once a test's reply and bounce have both come back, what has waited for that goes on. */
export async function afterTestMail(ctx: Context): Promise<void> {
  const account = accountOf(ctx);
  if (refused(account) || (await smtpRefusal(ctx, account))) return;
  await ctx.commit(
    endTrouble(ctx, SMTP_UNREADY),
    wakeWaiting(ctx, { codes: ["NO_SMTP", "SMTP_UNTESTED"], catchUpSince: new Date(0) }),
  );
}
