import { and, eq, isNotNull } from "drizzle-orm";
import { type Interview, interviews } from "../../d1/schema/interviews.ts";
import { outboundMails } from "../../d1/schema/mail.ts";
import { type Context, onlyIf, type Write } from "../base/context.ts";
import { newId } from "../base/ids.ts";
import { type Refusal, refusal, refused } from "../base/refusal.ts";
import { after, DAY, MINUTE } from "../base/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { openingFor } from "../mail/outbound/purposes.ts";
import { findMail, mailIdOf } from "../mail/outbound/send.ts";
import { readMail } from "../mail/reading/read-mail.ts";
import { findThread } from "../mail/threads.ts";
import { amend, findInterview } from "./interviews.ts";
import { mailKey, writeTo } from "./letters.ts";
import { reachableContact } from "./withdrawal.ts";
import type { Wording } from "./wording.ts";

/** For so long after it may leave, a fresh link counts as on its way, and a further click brings no other. */
const UNDER_WAY_MS = 15 * MINUTE;
const MAX_SEARCHED_BYTES = 500_000;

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
  if (!contact) return refusal("SUPPRESSED", "This address gets no mail.");
  const last = await findMail(ctx, row.confirmingMail ?? "");
  const underWay = last?.askedFor && ctx.now() < after(openingFor("reply", last.createdAt, ctx.settings), UNDER_WAY_MS);
  if (askedFor && underWay) return undefined;
  return [amend(ctx, row, { step: row.step + 1 }), sendLink(ctx, row, contact, { askedFor })];
}

export function onlyIfLinkConfirms(ctx: Context, { row, mailId }: Opened): Write {
  const still = and(eq(interviews.id, row.id), eq(interviews.confirmingMail, mailId));
  return onlyIf(ctx.store.exists(interviews, still), "CHANGED", "The link no longer confirms.");
}

/** A link can be rewritten, wrapped or photographed, so this looks for the word that it and its mail hold in every language. */
async function mayQuoteLink(raw: Uint8Array): Promise<boolean> {
  const mail = raw.length <= MAX_SEARCHED_BYTES && (await readMail(raw));
  if (!mail || refused(mail) || mail.attachments.length > 0) return true;
  const texts = [new TextDecoder().decode(raw), mail.subject, mail.fullText];
  return mail.recipients.length > 0 || texts.some((text) => /interview/i.test(text.replace(/[\s>=]/g, "")));
}

/**
 * Tokens can read mail. So before one is stored that may quote a link, those that have left stop confirming.
 * They still open the page, which then mails a fresh one.
 */
export async function disarmSentLinks({ store }: Context, raw: Uint8Array): Promise<Write> {
  const hasLeft = and(eq(outboundMails.id, interviews.confirmingMail), isNotNull(outboundMails.claimedAt));
  const armed = and(eq(interviews.stage, "review"), store.exists(outboundMails, hasLeft));
  const atRisk = (await store.count(interviews, armed)) > 0 && (await mayQuoteLink(raw));
  return atRisk && store.update(interviews, { confirmingMail: null }, armed);
}

/** A backup does not know which mail has left or come since it was taken. */
export function disarmAllLinks({ store }: Context): Write {
  return store.update(interviews, { confirmingMail: null }, eq(interviews.stage, "review"));
}
