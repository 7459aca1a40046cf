import { and, desc, eq, isNotNull, ne } from "drizzle-orm";
import { inboundMails, type MENTION_MAIL, outboundMails, type Thread, threads } from "../../d1/schema/mail.ts";
import type { Context, Unconditional, Write } from "../base/context.ts";
import { idOf } from "../base/ids.ts";
import type { Profile } from "../directory/contacts.ts";
import { type NewMail, queueMail } from "./outbound/send.ts";

export type ThreadKey = Pick<Thread, "origin" | "address" | "about">;

const HISTORY = 4;
const MAX_EARLIER_TEXT = 3000;

export function threadIdOf(ctx: Context, { origin, address, about }: ThreadKey): string {
  return idOf("th", ctx.owner, origin, address, about ?? "");
}

export function openThread(ctx: Context, key: ThreadKey, subject: string): Unconditional {
  return ctx.store.insert(threads, { ...key, id: threadIdOf(ctx, key), subject, createdAt: ctx.now() });
}

export function findThread(ctx: Context, id: string | null | undefined): Promise<Thread | undefined> {
  return ctx.store.one(threads, eq(threads.id, id ?? ""));
}

interface ContactMail extends Pick<NewMail, "key" | "subject" | "text" | "references" | "askedFor"> {
  purpose: "interview" | typeof MENTION_MAIL;
  /** The id of the interview or article. Mails to one contact about one thing share a thread. */
  about: string;
}

/** For other areas: queues a mail to a stored contact, which the gate sends in the window of its purpose. */
export function mailContact(
  ctx: Context,
  contact: Pick<Profile, "email" | "language">,
  { about, ...mail }: ContactMail,
): Write {
  const thread = { origin: mail.purpose, address: contact.email, about };
  const language = contact.language ?? ctx.settings.language;
  return [
    openThread(ctx, thread, mail.subject),
    queueMail(ctx, { ...mail, language, threadId: threadIdOf(ctx, thread), recipient: contact.email }),
  ];
}

export function replySubject(subject: string): string {
  return `Re: ${subject.replace(/^(\s*(re|aw|r) ?:)+/i, "").trim()}`.trim();
}

/** The last mails that each side wrote, oldest first, but for the one with the id `except`. */
export async function historyOf(
  ctx: Context,
  threadId: string,
  except = "",
): Promise<{ from: string; text: string }[]> {
  const sent = and(
    eq(outboundMails.threadId, threadId),
    isNotNull(outboundMails.sentAt),
    ne(outboundMails.purpose, "operator"),
  );
  const received = and(
    eq(inboundMails.threadId, threadId),
    eq(inboundMails.kind, "human"),
    ne(inboundMails.id, except),
  );
  const [ours, theirs] = await Promise.all([
    ctx.store.all(outboundMails, { where: sent, orderBy: desc(outboundMails.seq), limit: HISTORY }),
    ctx.store.all(inboundMails, { where: received, orderBy: desc(inboundMails.seq), limit: HISTORY }),
  ]);
  return [
    ...ours.map(({ sentAt, text }) => ({ at: Number(sentAt), from: "us", text })),
    ...theirs.map(({ receivedAt, proven, text }) => ({
      at: Number(receivedAt),
      from: proven ? "them" : "them, unproven",
      text,
    })),
  ]
    .sort((a, b) => a.at - b.at)
    .map(({ from, text }) => ({ from, text: text.slice(0, MAX_EARLIER_TEXT).toWellFormed() }));
}
