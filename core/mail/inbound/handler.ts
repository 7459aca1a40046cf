import { and, eq, not } from "drizzle-orm";
import { type InboundMail, inboundMails, type Thread } from "../../../d1/schema/mail.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { claimDaily } from "../../base/tallies.ts";
import { contactIdOf, findProfile } from "../../directory/contacts.ts";
import { addressHash, suppress, suppressionOf } from "../../directory/suppression.ts";
import { HOPELESS_CODES } from "../../model/ask.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { inHand, queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { profileFacts, publicFacts, textsIn } from "../known.ts";
import { proposeMail } from "../outbound/drafts.ts";
import { type NewMail, queueMail } from "../outbound/send.ts";
import { textRefusal } from "../outbound/text-guard.ts";
import { findThread, historyOf, replySubject } from "../threads.ts";
import { handToPerson, moveInbound } from "./attention.ts";
import { tellListeners } from "./listeners.ts";
import { findInbound } from "./receive.ts";
import { type Reading, reading, triage } from "./triage.ts";

const MAX_READ = 12_000;
const SWEEP_BATCH = 100;
const ENOUGH_REPLIES = refusal(
  "ENOUGH_REPLIES",
  "Today's automatic replies for this thread, or for strangers, are used up.",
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
  return { mail, thread, history, ours: { publication, contact: profile && profileFacts(profile) } };
}

function questionOf({ mail: { subject, text, proven, attachments }, ours, history }: Incoming): string {
  const mail = { proven, subject, text: text.slice(0, MAX_READ).toWellFormed(), attachments: attachments.slice(0, 10) };
  return JSON.stringify({ ...ours, history, mail }, null, 1);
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
  // Anybody can put another's address in From. The envelope is the one sender that the receiving server has looked at.
  const maybeForged = !mail.proven && mail.envelopeFrom !== thread.address;
  const sent = history.filter(({ from }) => from === "us");
  const why = maybeForged
    ? "The mail was forwarded, or its sender is forged. A reply might reach somebody who never wrote to us."
    : textRefusal(read.reply, textsIn([ours, sent]), textsIn([mail.subject, mail.text, history]))?.message;
  const { repliesPerThread, strangers } = ctx.settings.mail;
  return [
    // The gate would only put a reply off. Refusing to write it is what ends a loop.
    claimDaily(ctx, `mail:written:${thread.id}`, repliesPerThread, ENOUGH_REPLIES),
    thread.origin === "stranger" && claimDaily(ctx, "mail:written:strangers", strangers.replies, ENOUGH_REPLIES),
    why ? proposeMail(ctx, reply, { why, answers: mail.id }) : queueMail(ctx, reply),
  ];
}

async function act(ctx: Context, incoming: Incoming, read: Reading): Promise<Refusal | undefined> {
  const { mail, thread } = incoming;
  const found = { class: read.class };
  const heard = mail.proven && read.sure ? await tellListeners(ctx, { thread, mail, ...found }) : undefined;
  const next = triage(
    { ...read, sure: read.sure && mail.text.length <= MAX_READ },
    { takenOver: thread.takenOver, answered: heard?.answered ?? false },
  );
  const always = [
    heard?.writes,
    read.class === "unsubscribe" && (await suppress(ctx, addressHash(ctx, thread.address), "opt-out")),
  ];

  const due = next.reply;
  const cannot =
    due && (await suppressionOf(ctx, thread.address)) && "The address is suppressed, so no reply can go out.";
  const replies = due && !cannot && read.reply.trim() !== "";
  const person = next.person ?? (cannot || (due && !replies && "The model wrote no reply."));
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
    if (HOPELESS_CODES.includes(read.code))
      await ctx.commit(handToPerson(ctx, mail, `The model could not read it (${read.code}).`));
    return refusedOutcome(ctx, read);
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
