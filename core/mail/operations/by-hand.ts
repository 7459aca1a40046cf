import { and, desc, eq, isNull, ne, or, type SQL } from "drizzle-orm";
import { z } from "zod";
import { inboundMails, outboundMails, type Thread, threads } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import type { Context, Write } from "../../base/context.ts";
import { notFound, operation } from "../../base/operation.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { anId, said } from "../../base/shapes.ts";
import { today } from "../../base/tallies.ts";
import { wakeWaiting } from "../../base/waiting.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { voidApproval } from "../../governance/approvals/approval.ts";
import { accountOf } from "../account.ts";
import { mailAttention, writingTakesOver } from "../inbound/attention.ts";
import { dropChange } from "../inbound/change.ts";
import { findInbound } from "../inbound/receive.ts";
import { aMailText } from "../outbound/drafts.ts";
import { recallWhere } from "../outbound/recall.ts";
import { mailIdOf, queueMail } from "../outbound/send.ts";
import { findThread, replySubject } from "../threads.ts";

function settle(ctx: Context, where: SQL | undefined): Write {
  const waiting = and(where, eq(inboundMails.state, "person"));
  return [
    voidApproval(ctx, mailAttention, ctx.store.select(inboundMails, inboundMails.id, where)),
    ctx.store.update(inboundMails, { state: "handled" }, waiting),
  ];
}

/** What the agent has written and not yet sent would cross with the person's words. An interview's mails keep their place. */
function recallAgentsMail(ctx: Context, threadId: string): Write {
  return recallWhere(
    ctx,
    and(eq(outboundMails.threadId, threadId), among(outboundMails.purpose, ["reply", "outreach"])),
  );
}

const setTakenOver = (ctx: Context, id: string, takenOver: boolean): Write =>
  ctx.store.update(threads, { takenOver }, eq(threads.id, id));

const takenOverNote = ({ origin }: Thread): string =>
  `The thread is yours: ${origin === "interview" ? "the interview's mails wait" : "the agent keeps out of it"} until you give it back.`;

export const settleReceived = operation({
  name: "mail_settle",
  summary: "Mark a mail that waits for a person as dealt with.",
  callers: ["operator"],
  role: "editor",
  personAt: () => "mail?state=person",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    if (!(await findInbound(ctx, id))) return notFound("mail", id);
    return (
      (await ctx.commit(settle(ctx, eq(inboundMails.id, id)), await dropChange(ctx, id))) ?? {
        message: "Marked as dealt with.",
      }
    );
  },
});

export const takeThread = operation({
  name: "thread_take",
  summary: "Take a thread over: the agent sends nothing more in it, and what arrives comes to you.",
  callers: ["operator"],
  role: "editor",
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    const thread = await findThread(ctx, id);
    if (!thread) return notFound("thread", id);
    const no = await ctx.commit(setTakenOver(ctx, id, true), recallAgentsMail(ctx, id));
    return no ?? { message: takenOverNote(thread) };
  },
});

export const releaseThread = operation({
  name: "thread_release",
  summary: "Give a thread back to the agent.",
  callers: ["operator"],
  role: "editor",
  personAt: ({ id }) => `mail/threads/${id}`,
  loses: "nothing",
  input: z.object({ id: anId }),
  output: said,
  async run(ctx, { id }) {
    if (!(await findThread(ctx, id))) return notFound("thread", id);
    const no = await ctx.commit(setTakenOver(ctx, id, false), wakeWaiting(ctx, {}));
    return no ?? { message: "The agent answers in this thread again." };
  },
});

async function mailByHand(ctx: Context, { id, address, subject }: Thread, text: string): Promise<Write | Refusal> {
  const theirs = and(eq(inboundMails.threadId, id), eq(inboundMails.kind, "human"));
  const ours = and(eq(outboundMails.threadId, id), ne(outboundMails.purpose, "operator"));
  const [last, lastOfOurs] = await Promise.all([
    ctx.store.one(inboundMails, theirs, desc(inboundMails.seq)),
    ctx.store.one(outboundMails, ours, desc(outboundMails.seq)),
  ]);
  const key = JSON.stringify([id, today(ctx), last?.id, text]);
  if (await ctx.store.one(outboundMails, eq(outboundMails.id, mailIdOf(ctx, key))))
    return refusal(
      "ALREADY_DONE",
      "You have written this very text in this thread today. It is not sent a second time.",
    ).at("text");
  return queueMail(ctx, {
    key,
    purpose: "manual",
    threadId: id,
    recipient: address,
    subject: replySubject(last?.subject || subject),
    text,
    language: lastOfOurs?.language ?? ctx.settings.language,
    references: last?.messageId ? [...last.references, last.messageId] : [],
  });
}

export const writeInThread = operation({
  name: "thread_write",
  summary:
    "Answer in a thread by hand, which takes it over unless it is an interview's. The mail does not say that an AI wrote it.",
  callers: ["operator"],
  role: "editor",
  personAt: ({ id }) => `mail/threads/${id}`,
  loses: "nothing",
  input: z.object({ id: anId, text: aMailText }),
  output: said,
  async run(ctx, { id, text }) {
    const thread = await findThread(ctx, id);
    if (!thread) return notFound("thread", id);
    const account = accountOf(ctx);
    if (refused(account)) return account;
    if (await suppressionOf(ctx, thread.address))
      return refusal(
        "SUPPRESSED",
        "This address is suppressed. If the law obliges you to answer, use your own mailbox.",
      );
    const mail = await mailByHand(ctx, thread, text);
    if (refused(mail)) return mail;
    const takenOver = thread.takenOver || writingTakesOver(thread);
    const waiting = and(eq(inboundMails.threadId, id), eq(inboundMails.state, "person"));
    // The first answer to a privacy request usually asks who is writing, and the law's deadline runs on.
    const requests = await ctx.store.count(inboundMails, and(waiting, eq(inboundMails.class, "privacy")));
    const no = await ctx.commit(
      setTakenOver(ctx, id, takenOver),
      recallAgentsMail(ctx, id),
      settle(ctx, and(waiting, or(isNull(inboundMails.class), ne(inboundMails.class, "privacy")))),
      mail,
    );
    const told = [
      "The mail is in the outbox.",
      takenOver ? takenOverNote(thread) : "The agent goes on with the interview.",
      requests > 0 && "The privacy request keeps its deadline until you mark it as dealt with.",
    ];
    return no ?? { message: told.filter(Boolean).join(" ") };
  },
});
