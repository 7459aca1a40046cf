import { and, eq, isNotNull } from "drizzle-orm";
import type { Contact } from "../../../d1/schema/directory.ts";
import { outboundMails } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import type { Settings } from "../../base/settings/settings.ts";
import { today } from "../../base/tallies.ts";
import { after, DAY, localTime } from "../../base/time.ts";
import { grantedAllowance, isResting } from "../../governance/autonomy/allowance.ts";
import { MAIL_DRAFT } from "../outbound/purposes.ts";

type Policy = Settings["outreach"];

/** Why this contact may not get a first mail or a follow-up now; undefined if it may. `hasAsked` for this very mail. */
export function outreachRefusal(
  contact: Pick<Contact, "attempts" | "lastMailAt" | "repliedAt">,
  policy: Policy,
  now: Date,
  hasAsked = false,
): Refusal | undefined {
  if (contact.repliedAt && !hasAsked) return refusal("REPLIED", "They have replied.");
  if (contact.attempts > policy.maxEarlierAttempts && !hasAsked)
    return refusal("TOO_MANY_ATTEMPTS", `They were tried ${contact.attempts} times.`);
  if (contact.lastMailAt && now <= after(contact.lastMailAt, policy.restDays * DAY))
    return refusal("TOO_SOON", `They were written to within ${policy.restDays} days.`);
}

/** Whether the basis for writing to them is good without a person's look. */
export function basisIsAllowed({ basis, country }: Pick<Contact, "basis" | "country">, policy: Policy): boolean {
  return basis === "consent" || basis === "customer" || policy.allowed.includes(`${country}:${basis ?? "none"}`);
}

/** The day's cap, which grows week by week from the day of the first mail. */
export function warmedUpCap(policy: Policy, firstDay: string, day: string): number {
  const weeks = Math.floor((Date.parse(day) - Date.parse(firstDay)) / (7 * DAY));
  return Math.min(policy.perDay, (weeks + 1) * policy.warmUpStep);
}

/** `supervised`: every mail needs approval, by the settings or because none has gone out yet. */
export async function outreachStanding(ctx: Context): Promise<{ cap: number; supervised: boolean }> {
  const { outreach, timeZone } = ctx.settings;
  const sent = and(
    eq(outboundMails.purpose, "outreach"),
    isNotNull(outboundMails.claimedAt),
    isNotNull(outboundMails.sentAt),
  );
  const first = await ctx.store.one(outboundMails, sent, outboundMails.claimedAt);
  return {
    cap: warmedUpCap(outreach, localTime(first?.claimedAt ?? ctx.now(), timeZone).day, today(ctx)),
    supervised: outreach.approval || !first,
  };
}

/** Whether outreach with a legal basis may go without a person's approval, by the settings or by an allowance. */
export async function mayGoUnseen(ctx: Context): Promise<boolean> {
  if (!(await outreachStanding(ctx)).supervised) return true;
  const allowance = await grantedAllowance(ctx, MAIL_DRAFT);
  return allowance !== undefined && !(await isResting(ctx, allowance));
}

export interface SendingRecord {
  complaint: boolean;
  hardInLastFifty: number;
  sentInWeek: number;
  bouncedInWeek: number;
}

/** Why outreach has to pause; undefined if it may go on. */
export function reasonToPause({
  complaint,
  hardInLastFifty,
  sentInWeek,
  bouncedInWeek,
}: SendingRecord): string | undefined {
  if (complaint) return "A recipient reported a mail as spam.";
  if (hardInLastFifty >= 3)
    return `${hardInLastFifty} of the last 50 outreach mails went to addresses that do not exist.`;
  if (sentInWeek >= 300 && bouncedInWeek * 100 > sentInWeek * 3)
    return `${bouncedInWeek} of ${sentInWeek} mails in 7 days bounced.`;
}
