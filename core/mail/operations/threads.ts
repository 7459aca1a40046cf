import { and, desc, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { INBOUND_STATES, inboundMails, outboundMails, threads } from "../../../d1/schema/mail.ts";
import type { Context } from "../../base/context.ts";
import { notFound, operation } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { anId, pageOf, paging, said } from "../../base/shapes.ts";
import { today } from "../../base/tallies.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { accountOf } from "../account.ts";
import { mailAttention } from "../inbound/attention.ts";
import { findInbound, rawMailUrl } from "../inbound/receive.ts";
import { withDelivery } from "../outbound/delivery.ts";
import { aMailText } from "../outbound/drafts.ts";
import { queueMail } from "../outbound/send.ts";
import { findThread, replySubject } from "../threads.ts";
import { sentMail } from "./sending.ts";

const thread = z.object({
  id: z.string(),
  address: z.string(),
  subject: z.string(),
  origin: z.string(),
  takenOver: z.boolean(),
  heardAt: z.date().nullable(),
  createdAt: z.date(),
});

const receivedMail = z.object({
  id: z.string(),
  threadId: z.string().nullable(),
  receivedAt: z.date(),
  sender: z.string().nullable(),
  subject: z.string(),
  state: z.enum(INBOUND_STATES),
  kind: z.string().nullable(),
  class: z.string().nullable(),
  proven: z.boolean(),
});

const wholeMail = receivedMail.extend({
  text: z.string(),
  attachments: z.array(z.object({ filename: z.string().nullable(), contentType: z.string() })),
});

export const listThreads = operation({
  name: "thread_list",
  summary: "List the mail threads, newest first.",
  callers: ["operator"],
  reads: true,
  input: z.object({ address: z.string().toLowerCase().max(320).optional(), ...paging }),
  output: pageOf(thread),
  run: (ctx, input) => ctx.store.page(threads, input, input.address ? eq(threads.address, input.address) : undefined),
});

export const showThread = operation({
  name: "thread_show",
  summary: "Show a thread with the latest mails in each direction.",
  callers: ["operator"],
  reads: true,
  input: z.object({ id: anId, limit: paging.limit }),
  output: thread.extend({ received: z.array(wholeMail), sent: z.array(sentMail.extend({ text: z.string() })) }),
  async run(ctx, { id, limit }) {
    const found = await findThread(ctx, id);
    if (!found) return notFound("thread", id);
    const received = await ctx.store.page(
      inboundMails,
      { limit },
      and(eq(inboundMails.threadId, id), ne(inboundMails.state, "duplicate")),
    );
    const sent = await ctx.store.page(
      outboundMails,
      { limit },
      and(eq(outboundMails.threadId, id), ne(outboundMails.purpose, "operator")),
    );
    return { ...found, received: received.items, sent: await withDelivery(ctx, sent.items) };
  },
});

export const listReceived = operation({
  name: "mail_inbox",
  summary: "List the mail that has arrived. The state `person` is what waits for you.",
  callers: ["operator"],
  reads: true,
  input: z.object({ state: z.enum(INBOUND_STATES).optional(), ...paging }),
  output: pageOf(receivedMail),
  run: (ctx, input) => ctx.store.page(inboundMails, input, input.state && eq(inboundMails.state, input.state)),
});

export const showReceived = operation({
  name: "mail_show",
  summary: "Show a mail that has arrived, with a short-lived link to its raw file.",
  callers: ["operator"],
  role: "editor",
  reads: true,
  input: z.object({ id: anId }),
  output: wholeMail.extend({ raw: z.string().nullable() }),
  async run(ctx, { id }) {
    const mail = await findInbound(ctx, id);
    return mail ? { ...mail, raw: await rawMailUrl(ctx, mail) } : notFound("mail", id);
  },
});

export const settleReceived = operation({
  name: "mail_settle",
  summary: "Mark a mail that waits for a person as dealt with.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "mail?state=person",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    if (!(await findInbound(ctx, id))) return notFound("mail", id);
    const settle = ctx.store.update(
      inboundMails,
      { state: "handled" },
      and(eq(inboundMails.id, id), eq(inboundMails.state, "person")),
    );
    return (await ctx.commit(settle, voidApproval(ctx, mailAttention, id))) ?? { message: "Marked as dealt with." };
  },
});

async function setTakenOver(ctx: Context, id: string, takenOver: boolean, message: string) {
  if (!(await findThread(ctx, id))) return notFound("thread", id);
  return (await ctx.commit(ctx.store.update(threads, { takenOver }, eq(threads.id, id)))) ?? { message };
}

export const takeThread = operation({
  name: "thread_take",
  summary: "Take a thread over: the agent sends nothing more in it, and what arrives comes to you.",
  callers: ["operator"],
  role: "editor",
  input: z.object({ id: anId }),
  output: said,
  run: (ctx, { id }) => setTakenOver(ctx, id, true, "The thread is yours."),
});

export const releaseThread = operation({
  name: "thread_release",
  summary: "Give a thread back to the agent.",
  callers: ["operator"],
  role: "editor",
  personAt: ({ id }) => `mail/threads/${id}`,
  input: z.object({ id: anId }),
  output: said,
  run: (ctx, { id }) => setTakenOver(ctx, id, false, "The agent answers in this thread again."),
});

export const writeInThread = operation({
  name: "thread_write",
  summary:
    "Write in a thread by hand, which takes it over. The mail passes the same gate, and does not say that an AI wrote it.",
  callers: ["operator"],
  role: "editor",
  personAt: ({ id }) => `mail/threads/${id}`,
  input: z.object({ id: anId, text: aMailText }),
  output: said,
  async run(ctx, { id, text }) {
    const found = await findThread(ctx, id);
    if (!found) return notFound("thread", id);
    const account = accountOf(ctx);
    if (refused(account)) return account;
    if (await suppressionOf(ctx, found.address))
      return refusal(
        "SUPPRESSED",
        "This address is suppressed. If the law obliges you to answer, use your own mailbox.",
      );
    const last = await ctx.store.one(
      inboundMails,
      and(eq(inboundMails.threadId, id), eq(inboundMails.kind, "human")),
      desc(inboundMails.seq),
    );
    const no = await ctx.commit(
      ctx.store.update(threads, { takenOver: true }, eq(threads.id, id)),
      queueMail(ctx, {
        // A form that is sent twice gives one mail.
        key: JSON.stringify([id, today(ctx), last?.id, text]),
        purpose: "manual",
        threadId: id,
        recipient: found.address,
        subject: replySubject(last?.subject || found.subject),
        text,
        language: ctx.settings.language,
        references: last?.messageId ? [...last.references, last.messageId] : [],
      }),
    );
    return no ?? { message: "The mail is in the outbox." };
  },
});
