import { eq } from "drizzle-orm";
import { z } from "zod";
import { OUTBOX_STATES, outbox } from "../../d1/schema/outbox.ts";
import { operation } from "../base/operation.ts";
import { refusal, refused } from "../base/refusal.ts";
import { claimDaily } from "../base/tallies.ts";
import { accountOf } from "../mail/account.ts";
import { mailEffect, mailIdOf, mailOperator } from "../mail/outbound/send.ts";
import { outboxId } from "../outbox/effect.ts";

/** Mail to the operator passes the other caps. */
const PER_DAY = 10;
const TEXT = "This mail was sent by nightdesk verify. Since you are reading it, Nightdesk's mail reaches you.";

export const sendTestMail = operation({
  name: "checkup_mail",
  summary: "Send the operator a test mail, and say how far it has got.",
  callers: ["operator"],
  noForm: true,
  input: z.object({ key: z.string().min(1).max(100).describe("Any word. The same one never gives a second mail") }),
  output: z.object({ state: z.enum(OUTBOX_STATES), reason: z.string().nullable() }),
  async run(ctx, input) {
    const account = accountOf(ctx);
    if (refused(account)) return account;
    if (!ctx.settings.mail.operator) return refusal("MAIL_OFF", "Set mail.operator in the settings.");
    const key = `checkup:${input.key}`;
    const queued = await ctx.store.one(outbox, eq(outbox.id, outboxId(mailEffect, mailIdOf(ctx, key))));
    if (queued) return queued;
    const no = await ctx.commit(
      claimDaily(ctx, "test-mails", PER_DAY, refusal("DAILY_LIMIT", `Today's ${PER_DAY} test mails are sent.`)),
      mailOperator(ctx, { key, subject: "A test mail from Nightdesk", text: TEXT }),
    );
    return no ?? { state: "pending" as const, reason: null };
  },
});
