import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type OutboundMail, outboundMails, PURPOSES, type Purpose, threads } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { refused } from "../../desk/refusal.ts";
import { after, DAY } from "../../desk/time.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { type Attempt, type Effect, enqueue } from "../../outbox/effect.ts";
import { accountOf, accountsOf } from "../account.ts";
import { sign } from "../signing.ts";
import { REPEATABLE_MS } from "../transports/resend.ts";
import { handOver } from "../transports/transports.ts";
import { compose } from "./compose.ts";
import { gate, whyOutdated } from "./gate.ts";
import { isPublic, openingFor, PURPOSE_RULES } from "./purposes.ts";
import { recordTrouble } from "./trouble.ts";

const ERASED = "The recipient's data was erased.";

export type NewMail = Pick<OutboundMail, "purpose" | "threadId" | "recipient" | "subject" | "text" | "language"> & {
  /** The same key never gives a second mail. */
  key: string;
  references?: string[];
  askedFor?: boolean;
};

/** Signed, so that a bounce which names it shows that its writer had the mail. */
export function mailIdOf(desk: Desk, key: string): string {
  return `out_${sign(desk, "id", key)}`;
}

export function findMail(desk: Desk, id: string): Promise<OutboundMail | undefined> {
  return desk.store.one(outboundMails, eq(outboundMails.id, id));
}

export function storeMail(desk: Desk, { key, ...mail }: NewMail, state: OutboundMail["state"]): Write {
  return desk.store.insert(outboundMails, { ...mail, id: mailIdOf(desk, key), state, createdAt: desk.now() });
}

export function queueMail(desk: Desk, mail: NewMail): Write {
  const id = mailIdOf(desk, mail.key);
  return [storeMail(desk, mail, "queued"), enqueue(desk, mailEffect, id, { id, purpose: mail.purpose })];
}

/** Calls back the mails about a matter that have not been tried yet. */
export function recallMail(desk: Desk, purpose: Purpose, matter: string): Write {
  const inMatter = inArray(
    outboundMails.threadId,
    desk.store.select(threads, threads.id, and(eq(threads.origin, purpose), eq(threads.matter, matter))),
  );
  return recallWhere(desk, and(inMatter, eq(outboundMails.purpose, purpose)));
}

export function recallWhere(desk: Desk, where: SQL | undefined): Write {
  const unsent = and(where, isNull(outboundMails.claimedAt));
  const forThem = inArray(sql`${outbox.payload} ->> 'id'`, desk.store.select(outboundMails, outboundMails.id, unsent));
  return [
    desk.store.delete(outbox, and(eq(outbox.state, "pending"), eq(outbox.kind, mailEffect.kind), forThem)),
    desk.store.update(outboundMails, { state: "rejected" }, unsent),
  ];
}

/** Queues a mail to the operator, outside caps and windows. It writes nothing where there is no operator's address. */
export function mailOperator(
  desk: Desk,
  mail: Pick<NewMail, "key" | "subject" | "text">,
  threadId: string | null = null,
): Write {
  const recipient = desk.settings.mail.operator;
  if (!recipient || !accountsOf(desk.ports.config).has(desk.owner)) return undefined;
  return queueMail(desk, { ...mail, purpose: "operator", recipient, threadId, language: "en" });
}

// A mail of its own: as a blind copy, a suppressed operator would fail the whole send on Cloudflare.
function copyOf(desk: Desk, { id, purpose, threadId, recipient, subject, text }: OutboundMail): Write {
  if (!desk.settings.mail.copies || !isPublic(purpose)) return undefined;
  return mailOperator(
    desk,
    { key: `copy:${id}`, subject: `Copy: ${subject}`, text: `Sent to ${recipient}:\n\n${text}` },
    threadId,
  );
}

async function send(desk: Desk, mail: OutboundMail | undefined): Promise<Attempt> {
  const account = accountOf(desk);
  if (!mail?.transport) return { state: "failed", reason: ERASED };
  if (refused(account)) return { state: "later", reason: account.message };
  const handover = await handOver(desk.ports, account, mail.transport, compose(desk, account, mail));
  if (handover.state === "failed" && handover.dead) await recordTrouble(desk, mail, "hard-bounce");
  if (handover.state === "unknown") return { ...handover, final: !handover.repeatable };
  if (handover.state !== "done") return handover;
  const sent = { sentAt: desk.now(), providerId: handover.providerId };
  return {
    state: "done",
    writes: [desk.store.update(outboundMails, sent, eq(outboundMails.id, mail.id)), copyOf(desk, mail)],
  };
}

/** A repeat under Resend's idempotency key may be the first copy, so it needs the window and the recipient's goodwill, and must still be true. */
async function mayRepeat(desk: Desk, mail: OutboundMail): Promise<boolean> {
  const { transport, claimedAt, purpose, recipient } = mail;
  const now = desk.now();
  const remembered = transport === "resend" && claimedAt !== null && now < after(claimedAt, REPEATABLE_MS);
  if (!remembered || openingFor(purpose, now, desk.settings) > now) return false;
  return !(await suppressionOf(desk, recipient)) && !(await whyOutdated(desk, mail));
}

export const mailEffect: Effect<{ id: string; purpose: Purpose }> = {
  kind: "mail",
  payload: z.object({ id: z.string(), purpose: z.enum(PURPOSES) }),
  lifetimeMs: 7 * DAY,
  switches: ({ purpose }) => PURPOSE_RULES[purpose].switches,
  async gate(desk, { id }) {
    const mail = await findMail(desk, id);
    return mail ? gate(desk, mail) : { go: false, reason: ERASED, never: true };
  },
  attempt: async (desk, { id }) => send(desk, await findMail(desk, id)),
  async recover(desk, { id }, row) {
    const mail = await findMail(desk, id);
    if (!mail || !(await mayRepeat(desk, mail))) return { state: "unknown", reason: row.reason ?? "", final: true };
    const again = await send(desk, mail);
    // That the repeat was refused says nothing about the first attempt.
    return again.state === "done" || again.state === "unknown"
      ? again
      : { state: "unknown", reason: again.reason, final: again.state === "failed" };
  },
};
