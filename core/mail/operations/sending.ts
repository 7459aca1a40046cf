import { z } from "zod";
import { outboundMails, PURPOSES } from "../../../d1/schema/mail.ts";
import { newId } from "../../base/ids.ts";
import { operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { pageOf, paging, said } from "../../base/shapes.ts";
import { today, usedOf } from "../../base/tallies.ts";
import { domainOf } from "../../directory/address.ts";
import { accountOf } from "../account.ts";
import { withDelivery } from "../outbound/delivery.ts";
import { OUTREACH_TALLY, SENT_TALLY } from "../outbound/gate.ts";
import { queueMail } from "../outbound/send.ts";
import { DEAD_MAILBOX, smtpProof, smtpSetupId } from "../outbound/smtp-proof.ts";
import { outreachStanding } from "../outreach/policy.ts";
import { openThread, threadIdOf } from "../threads.ts";

export const sentMail = z.object({
  id: z.string(),
  threadId: z.string().nullable(),
  createdAt: z.date(),
  recipient: z.string(),
  subject: z.string(),
  purpose: z.enum(PURPOSES),
  state: z.string(),
  reason: z.string().nullable(),
  transport: z.string().nullable(),
  trouble: z.string().nullable(),
});

export const listSent = operation({
  name: "mail_outbox",
  summary: "List the mail that was written, each with the reason why it waits or failed.",
  callers: ["operator"],
  reads: true,
  input: z.object(paging),
  output: pageOf(sentMail),
  async run(ctx, input) {
    const { items, next } = await ctx.store.page(outboundMails, input);
    return { items: await withDelivery(ctx, items), next };
  },
});

export const mailStatus = operation({
  name: "mail_status",
  summary: "Show how mail is set up, whether SMTP has passed its test, and how much of today's caps is used.",
  callers: ["operator"],
  reads: true,
  input: z.object({}),
  output: z.object({
    address: z.string().nullable().describe("Null while mail is off"),
    transport: z.string().nullable(),
    smtpTest: z.object({ reply: z.boolean(), bounce: z.boolean() }).nullable(),
    sentToday: z.int(),
    perDay: z.int(),
    outreachToday: z.int(),
    outreachPerDay: z.int(),
  }),
  async run(ctx) {
    const found = accountOf(ctx);
    const account = refused(found) ? undefined : found;
    return {
      address: account?.address ?? null,
      transport: account?.transport ?? null,
      smtpTest: account?.smtp ? await smtpProof(ctx, account) : null,
      sentToday: await usedOf(ctx, { name: SENT_TALLY, period: today(ctx) }),
      perDay: ctx.settings.mail.perDay,
      outreachToday: await usedOf(ctx, { name: OUTREACH_TALLY, period: today(ctx) }),
      outreachPerDay: (await outreachStanding(ctx)).cap,
    };
  },
});

export const testSmtp = operation({
  name: "mail_test",
  summary:
    "Send two mails by SMTP: one for you to answer and one that must bounce. SMTP outreach starts when both are back.",
  callers: ["operator"],
  loses: "nothing",
  input: z.object({
    domain: z
      .hostname()
      .toLowerCase()
      .optional()
      .describe("A domain that refuses unknown mailboxes. Default: the Email Worker's"),
  }),
  output: said,
  async run(ctx, { domain }) {
    const account = accountOf(ctx);
    if (refused(account)) return account;
    if (!account.smtp)
      return refusal("NO_SMTP", "There is no SMTP account to test. Add smtp to the secret MAIL_ACCOUNTS.");
    const operator = ctx.settings.mail.operator ?? ctx.ports.config.ADMIN_EMAIL?.toLowerCase();
    if (!operator)
      return refusal("NO_OPERATOR", "There is nobody to answer the test. Set mail.operator in the settings.");
    const test = (address: string, subject: string, text: string) => {
      const thread = { origin: "test", address, about: smtpSetupId(account) } as const;
      const mail = { key: newId("test"), threadId: threadIdOf(ctx, thread), recipient: address, subject, text };
      return [openThread(ctx, thread, subject), queueMail(ctx, { ...mail, purpose: "test", language: "en" })];
    };
    const no = await ctx.commit(
      test(
        operator,
        "Test: please reply",
        "Reply to this mail with any text. That shows that replies find their way back.",
      ),
      test(
        `${DEAD_MAILBOX}@${domain ?? domainOf(account.address)}`,
        "Test: this should bounce",
        "This mail tests that bounces find their way back.",
      ),
    );
    return no ?? { message: `Answer the mail to ${operator}, then check: nightdesk mail status` };
  },
});
