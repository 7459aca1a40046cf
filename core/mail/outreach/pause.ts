import { and, count, desc, eq, gt, isNotNull, not, or, sql } from "drizzle-orm";
import { switches } from "../../../d1/schema/desk.ts";
import { type OutboundMail, outboundMails, PURPOSES } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Unconditional } from "../../base/context.ts";
import { setSwitch } from "../../base/switches.ts";
import { after, DAY } from "../../base/time.ts";
import { everHeldUp, reportTrouble } from "../../governance/troubles/troubles.ts";
import { isPublic, OUTREACH_SWITCH } from "../outbound/purposes.ts";
import { reasonToPause, type SendingRecord } from "./policy.ts";

const PAUSED = { kind: "switch", subject: OUTREACH_SWITCH };

const { claimedAt, purpose, sentAt, trouble } = outboundMails;
/** A mail that a transport has put off has a claim too. */
const WENT_OUT = or(isNotNull(sentAt), isNotNull(trouble));

/** All public mail counts, since mailbox providers judge the sender as a whole. */
async function weekOf(
  ctx: Context,
  notBefore = new Date(0),
): Promise<Pick<SendingRecord, "sentInWeek" | "bouncedInWeek">> {
  const inWeek = and(gt(claimedAt, after(ctx.now(), -7 * DAY)), gt(claimedAt, notBefore));
  const where = and(among(purpose, PURPOSES.filter(isPublic)), inWeek, WENT_OUT);
  const sums = { sentInWeek: count(), bouncedInWeek: count(sql`nullif(${trouble}, 'complaint')`) };
  return (await ctx.store.pick(outboundMails, sums, { where }))[0] ?? { sentInWeek: 0, bouncedInWeek: 0 };
}

async function hardInLastFifty(ctx: Context): Promise<number> {
  const lastFifty = { where: and(eq(purpose, "outreach"), WENT_OUT), orderBy: desc(claimedAt), limit: 50 };
  const last = await ctx.store.pick(outboundMails, { trouble }, lastFifty);
  return last.filter((mail) => mail.trouble === "hard-bounce").length;
}

function pause(ctx: Context, cause: string, occasion: string): Unconditional {
  const title = "Outreach has paused itself";
  const cure = "Check where these addresses came from and what the mails said. Then turn the outreach switch on again.";
  return [
    setSwitch(ctx, OUTREACH_SWITCH, false, cause),
    reportTrouble(ctx, { ...PAUSED, items: [occasion], lasting: true, title, detail: cause, cure }),
  ];
}

/** Pauses outreach if this bounce or complaint calls for it, and not again when the same report comes twice. */
export async function pauseAfterTrouble(
  ctx: Context,
  mail: Pick<OutboundMail, "id" | "purpose" | "trouble">,
): Promise<void> {
  const cause = reasonToPause({
    ...(await weekOf(ctx)),
    complaint: mail.trouble === "complaint",
    hardInLastFifty: mail.purpose === "outreach" && mail.trouble === "hard-bounce" ? await hardInLastFifty(ctx) : 0,
  });
  if (!cause) return;
  const occasion = `${mail.id}:${mail.trouble}`;
  const told = everHeldUp(ctx, PAUSED, occasion);
  await ctx.commit(onlyIf(not(told), "TOLD", "This report has paused it before."), pause(ctx, cause, occasion));
}

/** The rate starts to count with the 300th mail, which need not bounce. What a person has resumed after is not counted again. */
export async function pauseForRate(
  ctx: Context,
  runId: string,
): Promise<{ cause: string; writes: Unconditional } | undefined> {
  const resumed = await ctx.store.one(switches, eq(switches.name, OUTREACH_SWITCH));
  const week = await weekOf(ctx, resumed?.changedAt ?? undefined);
  const cause = reasonToPause({ ...week, complaint: false, hardInLastFifty: 0 });
  return cause ? { cause, writes: pause(ctx, cause, runId) } : undefined;
}
