import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { INBOUND_STATES, type InboundMail, inboundMails, outboundMails, threads } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import { notFound, operation } from "../../base/operation.ts";
import { anId, pageOf, paging } from "../../base/shapes.ts";
import { findInbound, rawMailUrl } from "../inbound/receive.ts";
import { withDelivery } from "../outbound/delivery.ts";
import { findThread } from "../threads.ts";
import { sentMail } from "./sending.ts";

const thread = z.object({
  id: z.string(),
  address: z.string(),
  subject: z.string(),
  origin: z.string(),
  takenOver: z.boolean(),
  heardAt: z.date().nullable(),
  askAgainOn: z.string().nullable().describe("The day from which they have asked to be asked again"),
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
  output: pageOf(
    receivedMail.extend({ writer: z.string().nullable().describe("The sender, or whom a form or a group named") }),
  ),
  async run(ctx, input) {
    const { items, next } = await ctx.store.page(
      inboundMails,
      input,
      input.state && eq(inboundMails.state, input.state),
    );
    const unproven = items.flatMap(({ kind, proven, threadId }) => (kind === "human" && !proven && threadId) || []);
    const filed = await ctx.store.all(threads, { where: among(threads.id, unproven) });
    const writers = new Map(filed.map(({ id, address }) => [id, address]));
    const writerOf = ({ proven, threadId, sender }: InboundMail) => (!proven && writers.get(threadId ?? "")) || sender;
    return { items: items.map((mail) => ({ ...mail, writer: writerOf(mail) })), next };
  },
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
