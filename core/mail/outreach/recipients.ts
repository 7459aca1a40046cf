import { and, eq, inArray, isNull, lt, lte, not, or, type SQL, sql } from "drizzle-orm";
import { type Contact, contacts } from "../../../d1/schema/directory.ts";
import { outboundMails, threads } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { today, usedOf } from "../../base/tallies.ts";
import { after, DAY } from "../../base/time.ts";
import { contactIsSuppressed } from "../../directory/suppression.ts";
import { OUTREACH_TALLY } from "../outbound/gate.ts";
import { contactHasAskedForToday } from "./ask-again.ts";
import { outreachOrder } from "./order.ts";
import { mayGoUnseen, outreachStanding } from "./policy.ts";
import { outreachHasEnded } from "./stops.ts";

const isOutreachDraft = and(eq(outboundMails.state, "draft"), eq(outboundMails.purpose, "outreach"));
const isTakenOver = and(eq(threads.origin, "outreach"), eq(threads.takenOver, true));

/** Narrows the search. `outreachRefusal` decides, when the mail is written and again when it is sent. */
function mayBeDue(ctx: Context, hasAsked?: SQL): SQL | undefined {
  const { restDays, maxEarlierAttempts } = ctx.settings.outreach;
  const now = ctx.now();
  const isStillTried = and(isNull(contacts.repliedAt), lte(contacts.attempts, maxEarlierAttempts));
  return and(
    isNull(contacts.trashedAt),
    hasAsked ?? isStillTried,
    or(isNull(contacts.lastMailAt), lt(contacts.lastMailAt, after(now, -restDays * DAY))),
    or(isNull(contacts.heldUntil), lte(contacts.heldUntil, now)),
    not(inArray(contacts.email, ctx.store.select(outboundMails, outboundMails.recipient, isOutreachDraft))),
    not(inArray(contacts.email, ctx.store.select(threads, threads.address, isTakenOver))),
    not(contactIsSuppressed(ctx)),
    not(outreachHasEnded(ctx)),
  );
}

/** Whom to write to today, in order: as many as the day's cap and the batch of drafts leave room for. */
export async function nextRecipients(ctx: Context, reachable: SQL | undefined): Promise<Contact[]> {
  const { batch, allowed } = ctx.settings.outreach;
  const [{ cap }, unseen, used, queued, drafts, hasAsked] = await Promise.all([
    outreachStanding(ctx),
    mayGoUnseen(ctx),
    usedOf(ctx, { name: OUTREACH_TALLY, period: today(ctx) }),
    ctx.store.count(outbox, and(eq(outbox.state, "pending"), sql`${outbox.payload} ->> 'purpose' = 'outreach'`)),
    ctx.store.count(outboundMails, isOutreachDraft),
    contactHasAskedForToday(ctx),
  ]);
  const basis = sql`coalesce(${contacts.basis}, 'none')`;
  const hasBasis = or(
    among(basis, ["consent", "customer"]),
    among(sql`coalesce(${contacts.country}, '') || ':' || ${basis}`, allowed),
  );
  const free = !unseen || !hasBasis ? sql`0` : hasBasis;
  const room = Math.max(cap - used - queued, 0);
  const first = (where: SQL | undefined, limit: number) =>
    ctx.store.all(contacts, { where, orderBy: outreachOrder(ctx), limit });
  const some = async (where: SQL, limit: number) => {
    const asked = await first(and(mayBeDue(ctx, hasAsked), reachable, where), limit);
    return [...asked, ...(await first(and(mayBeDue(ctx), reachable, where), limit - asked.length))];
  };
  const found = await Promise.all([some(free, room), some(not(free), Math.max(Math.min(batch - drafts, room), 0))]);
  const ids = found.flat().map(({ id }) => id);
  return ids.length > 0 ? first(among(contacts.id, ids), room) : [];
}
