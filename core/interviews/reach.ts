// Whether an interview's person can be written to. What a person here can undo holds the interview, and destroys nothing.
import { and, eq, ne, not, type SQL, sql } from "drizzle-orm";
import { contacts } from "../../d1/schema/directory.ts";
import { type Interview, interviews } from "../../d1/schema/interviews.ts";
import { threads } from "../../d1/schema/mail.ts";
import { among, rarely } from "../../d1/store.ts";
import type { Context, Unconditional } from "../base/context.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { ON_HOLD, type Relief } from "../base/waiting.ts";
import { type Profile, profilesOf } from "../directory/contacts.ts";
import { contactIsSuppressed, FINAL_REASONS, type Stopped, suppressionOf } from "../directory/suppression.ts";
import type { OutreachStop } from "../mail/outreach/stops.ts";
import { isOver } from "./transition.ts";
import { wasWithdrawn } from "./withdrawal.ts";

/** They have withdrawn, opted out or been erased. */
export const HAS_LEFT = refusal("SUPPRESSED", "This person gets no more mail.");
const IN_TRASH = refusal(ON_HOLD, "Its contact is in the trash. It goes on when the contact is restored.");
const SUPPRESSED = refusal(
  ON_HOLD,
  "Mail to its contact is stopped. It goes on if that is lifted, under Directory › Contacts.",
);
const TAKEN_OVER = "You have taken its thread over. Its mails wait until you give the thread back.";

const isUnderWay = not(among(interviews.stage, ["live", "withdrawn"]));

export async function reachableContact(ctx: Context, row: Interview): Promise<Profile | Refusal> {
  const [contact] = await profilesOf(ctx, await ctx.store.all(contacts, { where: eq(contacts.id, row.contactId) }));
  if (!contact || (await wasWithdrawn(ctx, row))) return HAS_LEFT;
  const stopped = await suppressionOf(ctx, contact.email);
  if (stopped) return FINAL_REASONS.includes(stopped) ? HAS_LEFT : SUPPRESSED;
  return contact.trashedAt ? IN_TRASH : contact;
}

/** For a query on interviews. */
export function itsContact(ctx: Context, where: SQL): SQL {
  return ctx.store.exists(contacts, and(eq(contacts.id, interviews.contactId), where));
}

/** What holds each of these interviews on the side of its person, by its id. */
export async function holdsOn(ctx: Context, rows: Interview[]): Promise<Map<string, string>> {
  const ids = rows.filter(({ stage }) => !isOver(stage)).map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const isItsThread = and(eq(threads.origin, "interview"), eq(threads.about, interviews.id));
  const hold = sql<string | null>`case
    when ${itsContact(ctx, contactIsSuppressed(ctx))} then ${SUPPRESSED.message}
    when ${itsContact(ctx, sql`${contacts.trashedAt} is not null`)} then ${IN_TRASH.message}
    when ${ctx.store.exists(threads, and(isItsThread, eq(threads.takenOver, true)))} then ${TAKEN_OVER} end`;
  const found = await ctx.store.pick(interviews, { id: interviews.id, hold }, { where: among(interviews.id, ids) });
  return new Map(found.flatMap(({ id, hold }) => (hold === null ? [] : [[id, hold]])));
}

/** Has the sweep end the interviews of somebody who has opted out, now and not at their next deadline. */
export async function lookAfterOptOut(ctx: Context, { key, final }: Stopped): Promise<Unconditional> {
  const theirs = and(isUnderWay, itsContact(ctx, eq(contacts.addressHash, key)));
  return final && [ctx.store.update(interviews, { dueAt: ctx.now() }, theirs), { to: "owner" }];
}

/** A stage with a run is woken through that run. */
export function lookAfterHold(ctx: Context, { codes = [] }: Relief): Unconditional {
  const timed = rarely(among(interviews.stage, ["asked", "review", "publishing", "listing"]));
  const held = and(timed, ne(interviews.silence, "resting"));
  return codes.includes(ON_HOLD) && ctx.store.update(interviews, { dueAt: ctx.now() }, held);
}

export const hasBeenInterviewed: OutreachStop = {
  reason: "An interview with them has begun.",
  holds: ({ store }) => store.exists(interviews, eq(interviews.contactId, contacts.id)),
};
