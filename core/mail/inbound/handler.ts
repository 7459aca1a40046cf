import { and, eq, not } from "drizzle-orm";
import { type InboundMail, inboundMails, type Thread } from "../../../d1/schema/mail.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { contactIdOf, findProfile } from "../../directory/contacts.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { HOPELESS_CODES } from "../../model/ask.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { inHand, queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { profileFacts, publicFacts, textsIn } from "../known.ts";
import { proposeMail } from "../outbound/drafts.ts";
import { type NewMail, queueMail } from "../outbound/send.ts";
import { textRefusal } from "../outbound/text-guard.ts";
import { takesNoReplies } from "../reading/mail-kind.ts";
import { isOptOut } from "../reading/opt-out.ts";
import { findThread, historyOf, replySubject } from "../threads.ts";
import { handToPerson, moveInbound } from "./attention.ts";
import { tellListeners } from "./listeners.ts";
import { honourOptOut, isOnlyNamed } from "./opt-out.ts";
import { findInbound } from "./receive.ts";
import { claimReply } from "./shares.ts";
import { type Reading, reading, triage } from "./triage.ts";

const MAX_READ = 12_000;
const SWEEP_BATCH = 100;
const ENOUGH_REPLIES = refusal(
  "ENOUGH_REPLIES",
  "Today's automatic replies for this sender, or for strangers, are used up.",
);

interface Incoming {
  mail: InboundMail;
  thread: Thread;
  /** What comes from our own data. */
  ours: object;
  history: { from: string; text: string }[];
}

/** One mail and, only if it came to the signed address, its thread and contact. */
async function withBackground(ctx: Context, mail: InboundMail, thread: Thread): Promise<Incoming> {
  const [publication, profile, history] = await Promise.all([
    publicFacts(ctx),
    mail.proven ? findProfile(ctx, contactIdOf(ctx, thread.address)) : undefined,
    mail.proven ? historyOf(ctx, thread.id, mail.id) : [],
  ]);
  return { mail, thread, history, ours: { publication, contact: profile && (await profileFacts(ctx, profile)) } };
}

function questionOf({ mail: { subject, text, proven, attachments }, ours, history }: Incoming): string {
  const mail = { proven, subject, text: text.slice(0, MAX_READ).toWellFormed(), attachments: attachments.slice(0, 10) };
  return JSON.stringify({ ...ours, history, mail }, null, 1);
}

/** Anybody can put another's address in From or Reply-To. The envelope is the one sender that the receiving server has looked at. */
function doubtAboutWriter(mail: InboundMail, thread: Thread): string | undefined {
  if (isOnlyNamed(mail, thread))
    return "The mail came through a form or a group. This reply goes to the address that it names, which nothing proves.";
  if (!mail.proven && mail.envelopeFrom !== thread.address)
    return "The mail was forwarded, or its sender is forged. A reply might reach somebody who never wrote to us.";
}

function replyTo(ctx: Context, { mail, thread, ours, history }: Incoming, read: Reading): Write {
  const reply: NewMail = {
    key: `reply:${mail.id}`,
    purpose: "reply",
    threadId: thread.id,
    recipient: thread.address,
    subject: replySubject(mail.subject || thread.subject),
    text: read.reply,
    language: /^[a-z]{2}\b/.exec(read.language)?.[0] ?? ctx.settings.language,
    references: [...mail.references, ...(mail.messageId ? [mail.messageId] : [])],
  };
  const sent = history.filter(({ from }) => from === "us");
  const why =
    doubtAboutWriter(mail, thread) ??
    textRefusal(read.reply, textsIn([ours, sent]), textsIn([mail.subject, mail.text, history]))?.message;
  return [
    claimReply(ctx, { ...thread, proven: mail.proven }, ENOUGH_REPLIES),
    why ? proposeMail(ctx, reply, { why, answers: mail.id }) : queueMail(ctx, reply),
  ];
}

async function whyNoReply(ctx: Context, { address }: Thread, { reply }: Reading): Promise<string | undefined> {
  if (await suppressionOf(ctx, address)) return "The address is suppressed, so no reply can go out.";
  if (takesNoReplies(address)) return "It came from an address that takes no replies. Its text may say who wrote it.";
  return reply.trim() === "" ? "The model wrote no reply." : undefined;
}

async function act(ctx: Context, incoming: Incoming, read: Reading): Promise<Refusal | undefined> {
  const { mail, thread } = incoming;
  const found = { class: read.class };
  const heard = mail.proven && read.sure ? await tellListeners(ctx, { thread, mail, ...found }) : undefined;
  const next = triage(
    { ...read, sure: read.sure && mail.text.length <= MAX_READ },
    { takenOver: thread.takenOver, answered: heard?.answered ?? false },
  );
  const optOut = read.class === "unsubscribe" || isOptOut(mail) ? await honourOptOut(ctx, mail, thread) : undefined;
  const always = [heard?.writes, optOut?.writes];

  const cannot = next.reply ? await whyNoReply(ctx, thread, read) : undefined;
  const replies = next.reply && !cannot && !optOut;
  const person = [next.person, optOut?.doubt ?? cannot].filter(Boolean).join(" ");
  const no = await ctx.commit(
    always,
    person ? handToPerson(ctx, mail, person, found) : moveInbound(ctx, mail, { ...found, state: "handled" }),
    replies && replyTo(ctx, incoming, read),
  );
  return no === ENOUGH_REPLIES ? ctx.commit(always, handToPerson(ctx, mail, no.message, found)) : no;
}

async function handle(ctx: Context, id: string, ask: Ask): Promise<Outcome> {
  const mail = await findInbound(ctx, id);
  const thread = mail?.state === "waiting" ? await findThread(ctx, mail.threadId) : undefined;
  if (!mail || !thread) return IDLE;
  const incoming = await withBackground(ctx, mail, thread);
  const read = await ask(questionOf(incoming), reading);
  if (refused(read)) {
    if (!HOPELESS_CODES.includes(read.code)) return refusedOutcome(ctx, read);
    const no = await ctx.commit(handToPerson(ctx, mail, `The model could not read it (${read.code}).`));
    return { state: "failed", code: read.code, summary: read.message, handled: !no };
  }
  const no = await act(ctx, incoming, read);
  return no ? refusedOutcome(ctx, no, true) : { state: "done", summary: `Read ${id} as ${read.class}.` };
}

const leftUnread = (ctx: Context) => and(eq(inboundMails.state, "waiting"), not(inHand(ctx, inboundMails.id)));

/** Gives each waiting mail whose run has failed a new one. */
async function sweep(ctx: Context, run: Run): Promise<Outcome> {
  const where = leftUnread(ctx);
  const left = await ctx.store.pick(inboundMails, { id: inboundMails.id }, { where, limit: SWEEP_BATCH });
  if (left.length === 0) return IDLE;
  const writes = left.map(({ id }) => queueRun(ctx, run.task, `${id}-${run.seq}`, { subject: id }));
  return { state: "done", summary: `Took up ${left.length} mails that were left unread.`, writes };
}

/** One run reads one mail, so that no prompt and no transcript holds two people's mail. */
export const inboundRoutine: Routine = {
  name: "inbound-mail",
  summary: "Each mail that a person has sent us.",
  reach: "private",
  hasWork: (ctx) => [ctx.store.exists(inboundMails, leftUnread(ctx))],
  run: (ctx, run, ask) => (run.subject ? handle(ctx, run.subject, ask) : sweep(ctx, run)),
};
