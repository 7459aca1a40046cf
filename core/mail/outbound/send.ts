import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import { type OutboundMail, outboundMails, PURPOSES, type Purpose } from "../../../d1/schema/mail.ts";
import type { Context, Unconditional } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { after, DAY } from "../../base/time.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { type Attempt, type Effect, enqueue } from "../../outbox/effect.ts";
import { accountOf, accountsOf } from "../account.ts";
import { sign } from "../signing.ts";
import { REPEATABLE_MS } from "../transports/resend.ts";
import { handOver } from "../transports/transports.ts";
import { compose } from "./compose.ts";
import { gate, whyOutdated } from "./gate.ts";
import { isPublic, MAIL_EFFECT, openingFor, PURPOSE_RULES } from "./purposes.ts";
import { recallWhere } from "./recall.ts";
import { recordTrouble } from "./trouble.ts";

const ERASED = "The recipient's data was erased.";

export type NewMail = Pick<OutboundMail, "purpose" | "threadId" | "recipient" | "subject" | "text" | "language"> & {
  /** The same key never gives a second mail. */
  key: string;
  references?: string[];
  askedFor?: boolean;
  template?: string;
};

/** Signed, so that a bounce which names it shows that its writer had the mail. */
export function mailIdOf(ctx: Context, key: string): string {
  return `out_${sign(ctx, "id", key)}`;
}

export function findMail(ctx: Context, id: string): Promise<OutboundMail | undefined> {
  return ctx.store.one(outboundMails, eq(outboundMails.id, id));
}

export function storeMail(ctx: Context, { key, ...mail }: NewMail, state: OutboundMail["state"]): Unconditional {
  return ctx.store.insert(outboundMails, { ...mail, id: mailIdOf(ctx, key), state, createdAt: ctx.now() });
}

export function queueMail(ctx: Context, mail: NewMail): Unconditional {
  const id = mailIdOf(ctx, mail.key);
  return [storeMail(ctx, mail, "queued"), enqueue(ctx, mailEffect, id, { id, purpose: mail.purpose })];
}

/** Queues a mail to the operator, outside caps and windows. It writes nothing where there is no operator's address. */
export function mailOperator(
  ctx: Context,
  mail: Pick<NewMail, "key" | "subject" | "text">,
  threadId: string | null = null,
): Unconditional {
  const recipient = ctx.settings.mail.operator;
  if (!recipient || !accountsOf(ctx.ports.config).has(ctx.owner)) return undefined;
  return queueMail(ctx, { ...mail, purpose: "operator", recipient, threadId, language: "en" });
}

// A mail of its own: as a blind copy, a suppressed operator would fail the whole send on Cloudflare.
function copyOf(ctx: Context, { id, purpose, threadId, recipient, subject, text }: OutboundMail): Unconditional {
  if (!ctx.settings.mail.copies || !isPublic(purpose)) return undefined;
  const copy = { key: `copy:${id}`, subject: `Copy: ${subject}`, text: `Sent to ${recipient}:\n\n${text}` };
  // The recipient may have been erased while the mail was on its way. A precondition would refuse the record of the send too.
  const original = ctx.store.exists(outboundMails, eq(outboundMails.id, id));
  const orphan = and(eq(outboundMails.id, mailIdOf(ctx, copy.key)), not(original));
  return [mailOperator(ctx, copy, threadId), recallWhere(ctx, orphan), ctx.store.delete(outboundMails, orphan)];
}

async function send(ctx: Context, mail: OutboundMail | undefined): Promise<Attempt> {
  const account = accountOf(ctx);
  if (!mail?.transport) return { state: "failed", reason: ERASED };
  if (refused(account)) return { state: "later", reason: account.message };
  const handover = await handOver(ctx.ports, account, mail.transport, compose(ctx, account, mail));
  if (handover.state === "failed" && handover.dead) await recordTrouble(ctx, mail, "hard-bounce");
  if (handover.state !== "done") {
    // The outbox row outlives an erasure.
    const reason = handover.reason.replace(new RegExp(RegExp.escape(mail.recipient), "gi"), "the recipient");
    return handover.state === "unknown"
      ? { state: "unknown", reason, final: !handover.repeatable }
      : { state: handover.state, reason };
  }
  const sent = { sentAt: ctx.now(), providerId: handover.providerId };
  return {
    state: "done",
    writes: [ctx.store.update(outboundMails, sent, eq(outboundMails.id, mail.id)), copyOf(ctx, mail)],
  };
}

/** A repeat under Resend's idempotency key may be the first copy, so it needs the window and the recipient's goodwill, and must still be true. */
async function mayRepeat(ctx: Context, mail: OutboundMail): Promise<boolean> {
  const { transport, claimedAt, purpose, recipient } = mail;
  const now = ctx.now();
  const remembered = transport === "resend" && claimedAt !== null && now < after(claimedAt, REPEATABLE_MS);
  if (!remembered || openingFor(purpose, now, ctx.settings) > now) return false;
  return !(await suppressionOf(ctx, recipient)) && !(await whyOutdated(ctx, mail));
}

export const mailEffect: Effect<{ id: string; purpose: Purpose }> = {
  kind: MAIL_EFFECT,
  payload: z.object({ id: z.string(), purpose: z.enum(PURPOSES) }),
  lifetimeMs: 7 * DAY,
  switches: ({ purpose }) => PURPOSE_RULES[purpose].switches,
  async gate(ctx, { id }) {
    const mail = await findMail(ctx, id);
    return mail ? gate(ctx, mail) : { go: false, reason: ERASED, never: true };
  },
  attempt: async (ctx, { id }) => send(ctx, await findMail(ctx, id)),
  async recover(ctx, { id }, row) {
    const mail = await findMail(ctx, id);
    if (!mail || !(await mayRepeat(ctx, mail))) return { state: "unknown", reason: row.reason ?? "", final: true };
    const again = await send(ctx, mail);
    // That the repeat was refused says nothing about the first attempt.
    return again.state === "done" || again.state === "unknown"
      ? again
      : { state: "unknown", reason: again.reason, final: again.state === "failed" };
  },
};
