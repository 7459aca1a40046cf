import { and, eq, inArray, isNotNull, lte, type SQL } from "drizzle-orm";
import { type Interview, interviews } from "../../d1/schema/interviews.ts";
import { type OutboundMail, outboundMails } from "../../d1/schema/mail.ts";
import { among, rarely } from "../../d1/store.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { type Refusal, refused } from "../base/refusal.ts";
import { after, DAY, MINUTE } from "../base/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { findInbound } from "../mail/inbound/receive.ts";
import { openingFor } from "../mail/outbound/purposes.ts";
import { findMail, mailIdOf } from "../mail/outbound/send.ts";
import { findThread } from "../mail/threads.ts";
import { amend, findInterview } from "./interviews.ts";
import { mailKey, writeTo } from "./letters.ts";
import { reachableContact } from "./reach.ts";
import type { Wording } from "./wording.ts";

/** For so long after it may leave, a fresh link counts as on its way, and a further click brings no other. */
const UNDER_WAY_MS = 15 * MINUTE;

/** An interview, opened by the link in one of its mails. */
export interface Opened {
  row: Interview;
  mailId: string;
}

/** What a mail's link opens, while that link lasts. */
export async function openLink(ctx: Context, mailId: string): Promise<Opened | undefined> {
  const mail = await findMail(ctx, mailId);
  if (!mail || ctx.now() > after(mail.claimedAt ?? mail.createdAt, ctx.settings.interviews.linkDays * DAY))
    return undefined;
  const row = await findInterview(ctx, (await findThread(ctx, mail.threadId))?.about ?? "");
  return refused(row) ? undefined : { row, mailId };
}

/** Mails the link that confirms from now on. `askedFor` is for a person who is on their page and waits for it. */
export function sendLink(ctx: Context, row: Interview, contact: Profile, { askedFor = false } = {}): Write {
  // Made from the step, the link would come about again after a restore.
  const occasion = newId("link");
  const body = (words: Wording) => (askedFor ? words.freshLink : words.review(ctx.settings.interviews.linkDays));
  const confirmingMail = mailIdOf(ctx, mailKey(row, occasion));
  return [
    writeTo(ctx, row, contact, occasion, body, { askedFor }),
    ctx.store.update(interviews, { confirmingMail }, eq(interviews.id, row.id)),
  ];
}

/** Replaces the link that confirms, unless the interview has moved since it was read. */
export async function sendAnotherLink(
  ctx: Context,
  row: Interview,
  { askedFor = false } = {},
): Promise<Write | Refusal> {
  const contact = await reachableContact(ctx, row);
  if (refused(contact)) return contact;
  const last = await findMail(ctx, row.confirmingMail ?? "");
  const underWay = last?.askedFor && ctx.now() < after(openingFor("reply", last.createdAt, ctx.settings), UNDER_WAY_MS);
  if (askedFor && underWay) return undefined;
  return [amend(ctx, row, { step: row.step + 1 }), sendLink(ctx, row, contact, { askedFor })];
}

export function onlyIfLinkConfirms(ctx: Context, { id, confirmingMail }: Interview): Write {
  const still = and(eq(interviews.id, id), eq(interviews.confirmingMail, confirmingMail ?? ""));
  return onlyIf(ctx.store.exists(interviews, still), "CHANGED", "The link no longer confirms.");
}

/** The mails whose link confirms a text: the one that offered it, and the reminder after that. */
export async function confirmingMails(ctx: Context, where?: SQL): Promise<OutboundMail[]> {
  const offers = ctx.store.select(interviews, interviews.confirmingMail, and(eq(interviews.stage, "review"), where));
  const first = await ctx.store.all(outboundMails, { where: rarely(inArray(outboundMails.id, offers)) });
  if (first.length === 0) return [];
  const since = new Map(first.map(({ threadId, seq }) => [threadId ?? "", seq]));
  const inThreads = and(
    rarely(among(outboundMails.threadId, [...since.keys()])),
    eq(outboundMails.purpose, "interview"),
  );
  const mails = await ctx.store.all(outboundMails, { where: inThreads });
  return mails.filter(({ threadId, seq }) => seq >= (since.get(threadId ?? "") ?? Infinity));
}

export async function linkConfirms(ctx: Context, { row, mailId }: Opened): Promise<boolean> {
  return (await confirmingMails(ctx, eq(interviews.id, row.id))).some(({ id }) => id === mailId);
}

/**
 * A raw mail can hold a link in any form, even as a screenshot, and a token can download it.
 * So before that happens, the links that are older than the mail stop confirming.
 */
export async function disarmLinksIn(ctx: Context, mailId: string): Promise<void> {
  const receivedAt = (await findInbound(ctx, mailId))?.receivedAt ?? ctx.now();
  const { id, claimedAt, createdAt } = outboundMails;
  const mayBeQuoted = and(eq(id, interviews.confirmingMail), isNotNull(claimedAt), lte(createdAt, receivedAt));
  const atRisk = and(eq(interviews.stage, "review"), ctx.store.exists(outboundMails, mayBeQuoted));
  await ctx.commit(ctx.store.update(interviews, { confirmingMail: null }, atRisk));
}

/** A backup does not know which links have stopped confirming since it was taken. */
export function disarmAllLinks({ store }: Context): Write {
  return store.update(interviews, { confirmingMail: null }, eq(interviews.stage, "review"));
}
