import { and, desc, eq, inArray, isNull, lt, lte, not, or, type SQL, sql } from "drizzle-orm";
import { type Contact, contacts } from "../../../d1/schema/directory.ts";
import { outboundMails, threads } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { among } from "../../../d1/store.ts";
import type { Desk } from "../../desk/desk.ts";
import { today, usedOf } from "../../desk/tallies.ts";
import { after, DAY } from "../../desk/time.ts";
import { contactIsSuppressed } from "../../directory/suppression.ts";
import { OUTREACH_TALLY } from "../outbound/gate.ts";
import { outreachStanding } from "./policy.ts";

const isOutreachDraft = and(eq(outboundMails.state, "draft"), eq(outboundMails.purpose, "outreach"));
const isTakenOver = and(eq(threads.origin, "outreach"), eq(threads.takenOver, true));

/** Narrows the search. `outreachRefusal` decides, when the mail is written and again when it is sent. */
function mayBeDue(desk: Desk): SQL | undefined {
  const { restDays, maxEarlierAttempts } = desk.settings.outreach;
  const now = desk.now();
  return and(
    isNull(contacts.trashedAt),
    isNull(contacts.repliedAt),
    lte(contacts.attempts, maxEarlierAttempts),
    or(isNull(contacts.lastMailAt), lt(contacts.lastMailAt, after(now, -restDays * DAY))),
    or(isNull(contacts.heldUntil), lte(contacts.heldUntil, now)),
    not(inArray(contacts.email, desk.store.select(outboundMails, outboundMails.recipient, isOutreachDraft))),
    not(inArray(contacts.email, desk.store.select(threads, threads.address, isTakenOver))),
    not(contactIsSuppressed(desk)),
  );
}

/** Whom to write to today, follow-ups first: as many as the day's cap and the batch of drafts leave room for. */
export async function nextRecipients(desk: Desk, reachable: SQL | undefined): Promise<Contact[]> {
  const { batch, allowed } = desk.settings.outreach;
  const [{ cap, supervised }, used, queued, drafts] = await Promise.all([
    outreachStanding(desk),
    usedOf(desk, { name: OUTREACH_TALLY, period: today(desk) }),
    desk.store.count(outbox, and(eq(outbox.state, "pending"), sql`${outbox.payload} ->> 'purpose' = 'outreach'`)),
    desk.store.count(outboundMails, isOutreachDraft),
  ]);
  const basis = sql`coalesce(${contacts.basis}, 'none')`;
  const hasBasis = or(
    among(basis, ["consent", "customer"]),
    among(sql`coalesce(${contacts.country}, '') || ':' || ${basis}`, allowed),
  );
  const free = supervised || !hasBasis ? sql`0` : hasBasis;
  const some = (where: SQL, limit: number) =>
    desk.store.all(contacts, {
      where: and(mayBeDue(desk), reachable, where),
      orderBy: desc(contacts.attempts),
      limit: Math.max(limit, 0),
    });

  const room = cap - used - queued;
  const direct = await some(free, room);
  return [...direct, ...(await some(not(free), Math.min(batch - drafts, room - direct.length)))];
}
