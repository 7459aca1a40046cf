import { and, eq, isNotNull } from "drizzle-orm";
import { type Interview, interviews } from "../../d1/schema/interviews.ts";
import { outboundMails } from "../../d1/schema/mail.ts";
import { type Desk, onlyIf, type Write } from "../desk/desk.ts";
import { newId } from "../desk/ids.ts";
import { type Refusal, refusal, refused } from "../desk/refusal.ts";
import { after, DAY, MINUTE } from "../desk/time.ts";
import type { Profile } from "../directory/contacts.ts";
import { findMail, mailIdOf } from "../mail/outbound/send.ts";
import { findThread } from "../mail/threads.ts";
import { amend, findInterview } from "./interviews.ts";
import { mailKey, writeTo } from "./letters.ts";
import { reachableContact } from "./withdrawal.ts";
import type { Wording } from "./wording.ts";

/** For so long a fresh link counts as on its way, and a further click brings no other. */
const UNDER_WAY_MS = 15 * MINUTE;

/** An interview, opened by the link in one of its mails. */
export interface Opened {
  row: Interview;
  mailId: string;
}

/** What a mail's link opens, while that link lasts. */
export async function openLink(desk: Desk, mailId: string): Promise<Opened | undefined> {
  const mail = await findMail(desk, mailId);
  if (!mail || desk.now() > after(mail.claimedAt ?? mail.createdAt, desk.settings.interviews.linkDays * DAY))
    return undefined;
  const row = await findInterview(desk, (await findThread(desk, mail.threadId))?.matter ?? "");
  return refused(row) ? undefined : { row, mailId };
}

/** Mails the link that confirms from now on. `askedFor` is for a person who is on their page and waits for it. */
export function sendLink(desk: Desk, row: Interview, contact: Profile, { askedFor = false } = {}): Write {
  // Made from the step, the link would come about again after a restore.
  const occasion = newId("link");
  const body = (words: Wording) => (askedFor ? words.freshLink : words.review(desk.settings.interviews.linkDays));
  const confirmingMail = mailIdOf(desk, mailKey(row, occasion));
  return [
    writeTo(desk, row, contact, occasion, body, { askedFor }),
    desk.store.update(interviews, { confirmingMail }, eq(interviews.id, row.id)),
  ];
}

/** Replaces the link that confirms, unless the interview has moved since it was read. */
export async function sendAnotherLink(desk: Desk, row: Interview, { askedFor = false } = {}): Promise<Write | Refusal> {
  const contact = await reachableContact(desk, row);
  if (!contact) return refusal("SUPPRESSED", "This address gets no mail.");
  const last = await findMail(desk, row.confirmingMail ?? "");
  if (askedFor && last?.askedFor && desk.now() < after(last.createdAt, UNDER_WAY_MS)) return undefined;
  return [amend(desk, row, { step: row.step + 1 }), sendLink(desk, row, contact, { askedFor })];
}

export function onlyIfLinkConfirms(desk: Desk, { row, mailId }: Opened): Write {
  const still = and(eq(interviews.id, row.id), eq(interviews.confirmingMail, mailId));
  return onlyIf(desk.store.exists(interviews, still), "CHANGED", "The link no longer confirms.");
}

/**
 * Any mail that arrives may quote a link that has left, in a form that no search finds, and tokens can read mail.
 * So before one is stored, those links stop confirming. They still open the page, which then mails a fresh one.
 */
export function disarmSentLinks({ store }: Desk): Write {
  const hasLeft = and(eq(outboundMails.id, interviews.confirmingMail), isNotNull(outboundMails.claimedAt));
  const armed = and(eq(interviews.stage, "review"), store.exists(outboundMails, hasLeft));
  return store.update(interviews, { confirmingMail: null }, armed);
}

/** A backup does not know which mail has left or come since it was taken. */
export function disarmAllLinks({ store }: Desk): Write {
  return store.update(interviews, { confirmingMail: null }, eq(interviews.stage, "review"));
}
