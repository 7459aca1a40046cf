import { and, eq, isNull, not, or } from "drizzle-orm";
import { approvals } from "../../d1/schema/governance.ts";
import { inboundMails, outboundMails, threads } from "../../d1/schema/mail.ts";
import { among, holds } from "../../d1/store.ts";
import { keys } from "../../r2-assets/keys.ts";
import type { Context } from "../base/context.ts";
import { mentionOf } from "../base/mentions.ts";
import type { Person } from "../directory/erasure/person.ts";
import { mailPlace } from "../directory/erasure/rows.ts";
import type { Holding } from "../directory/privacy.ts";
import { voidApproval } from "../governance/approvals/approval.ts";
import { accountsOf } from "./account.ts";
import { mailAttention } from "./inbound/attention.ts";
import { mailChange } from "./inbound/change.ts";
import { rawMailUrl } from "./inbound/receive.ts";
import { mailDraft } from "./outbound/drafts.ts";

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

export function ownAddresses({ ports, owner, settings }: Context): (string | undefined)[] {
  const account = accountsOf(ports.config).get(owner);
  return [settings.mail.operator, account?.address, account?.smtp?.from];
}

/** Other people's mails that name them, if only in a header or a quote. The raw file goes, unless the mail is still to be dealt with. */
async function namedByOthers(
  ctx: Context,
  address: string,
  own: string[],
): Promise<{ done: string[]; open: string[] }> {
  const where = and(holds(inboundMails.mentions, mentionOf(address)), not(among(inboundMails.id, own)));
  const mails = await ctx.store.pick(inboundMails, { id: inboundMails.id, state: inboundMails.state }, { where });
  const { open = [], done = [] } = Object.groupBy(mails, ({ state }) =>
    state === "waiting" || state === "person" ? "open" : "done",
  );
  return { done: idsOf(done), open: idsOf(open) };
}

/** Their threads with every mail in them, the operator's copies included, and what they wrote into the threads of others. */
export async function mailHolding(ctx: Context, { address }: Person): Promise<Holding> {
  const theirs = await ctx.store.all(threads, { where: eq(threads.address, address) });
  const unreadable = and(isNull(inboundMails.sender), eq(inboundMails.envelopeFrom, address));
  const isReceived = or(among(inboundMails.threadId, idsOf(theirs)), eq(inboundMails.sender, address), unreadable);
  const isSent = or(among(outboundMails.threadId, idsOf(theirs)), eq(outboundMails.recipient, address));
  const received = await ctx.store.all(inboundMails, { where: isReceived });
  const sent = await ctx.store.all(outboundMails, { where: isSent });
  const named = await namedByOthers(ctx, address, idsOf(received));
  const withRaw = async ({ envelopeTo: _signed, mentions: _others, ...mail }: (typeof received)[number]) => ({
    ...mail,
    raw: await rawMailUrl(ctx, mail),
  });
  return {
    records: { threads: theirs, received: await Promise.all(received.map(withRaw)), sent },
    subjects: idsOf(received),
    files: [...idsOf(received), ...named.done].map(keys.rawMail),
    removed: { "mails received": received.length, "mails sent": sent.length },
    remains: named.open.map((id) => ({
      ...mailPlace(id),
      state: "needs",
      action: { label: "Settle it, so that its file can go", operation: "mail_settle", input: { id } },
    })),
    erase: [
      received.filter(({ state }) => state === "person").map(({ id }) => voidApproval(ctx, mailAttention, id)),
      voidApproval(ctx, mailChange, ctx.store.select(inboundMails, inboundMails.id, isReceived)),
      sent.filter(({ state }) => state === "draft").map(({ id }) => voidApproval(ctx, mailDraft, id)),
      ctx.store.update(approvals, { note: null }, among(approvals.subject, idsOf([...received, ...sent]))),
      ctx.store.update(inboundMails, { purgeAt: null, mentions: null }, among(inboundMails.id, named.done)),
      ctx.store.delete(inboundMails, among(inboundMails.id, idsOf(received))),
      ctx.store.delete(outboundMails, isSent),
      ctx.store.delete(threads, eq(threads.address, address)),
    ],
  };
}
