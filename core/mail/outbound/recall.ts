import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { outboundMails, type Purpose, threads } from "../../../d1/schema/mail.ts";
import { outbox } from "../../../d1/schema/outbox.ts";
import { among, rarely } from "../../../d1/store.ts";
import type { Context, Unconditional, Write } from "../../base/context.ts";
import type { Stopped } from "../../directory/suppression.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { MAIL_DRAFT, MAIL_EFFECT } from "./purposes.ts";

const { id, threadId, recipient } = outboundMails;

/** Calls back the mails that have not been tried yet, whether they wait for a person or in the outbox. */
export function recallWhere(ctx: Context, where: SQL | undefined): Unconditional {
  const unsent = and(where, isNull(outboundMails.claimedAt));
  const ids = ctx.store.select(outboundMails, id, unsent);
  const waits = and(eq(outbox.state, "pending"), eq(outbox.kind, MAIL_EFFECT));
  return [
    voidApproval(ctx, { kind: MAIL_DRAFT }, ids),
    ctx.store.delete(outbox, and(waits, inArray(sql`${outbox.payload} ->> 'id'`, ids))),
    ctx.store.update(outboundMails, { state: "rejected" }, unsent),
  ];
}

function recallInThreads(ctx: Context, purpose: Purpose, where: SQL): Unconditional {
  const found = ctx.store.select(threads, threads.id, and(eq(threads.origin, purpose), where));
  return recallWhere(ctx, and(rarely(inArray(threadId, found)), eq(outboundMails.purpose, purpose)));
}

export function recallMail(ctx: Context, purpose: Purpose, about: string): Write {
  return recallInThreads(ctx, purpose, eq(threads.about, about));
}

export function recallOutreach(ctx: Context, address: string): Unconditional {
  return recallInThreads(ctx, "outreach", eq(threads.address, address));
}

/** Nobody is asked to approve a mail that can no longer go. What is queued meets the gate, which records why it stays. */
export async function dropDraftsTo(ctx: Context, { covers }: Stopped): Promise<Unconditional> {
  const drafts = await ctx.store.pick(outboundMails, { id, recipient }, { where: eq(outboundMails.state, "draft") });
  const ids = drafts.filter((draft) => covers(draft.recipient)).map((draft) => draft.id);
  return ids.length > 0 && recallWhere(ctx, among(id, ids));
}
