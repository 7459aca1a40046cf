import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { contacts } from "../../../d1/schema/directory.ts";
import { outboundMails } from "../../../d1/schema/mail.ts";
import type { Run } from "../../../d1/schema/runs.ts";
import { among } from "../../../d1/store.ts";
import type { Context } from "../../base/context.ts";
import { refused } from "../../base/refusal.ts";
import { after, DAY, HOUR } from "../../base/time.ts";
import { findProfile, type Profile } from "../../directory/contacts.ts";
import { suppress, suppressionOf } from "../../directory/suppression.ts";
import { endTrouble, reportTrouble } from "../../governance/troubles/troubles.ts";
import { operatorNotes } from "../../runs/playbooks/brief.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { queueRun } from "../../runs/queue-run.ts";
import { IDLE, type Outcome, refusedOutcome } from "../../runs/task.ts";
import { accountOf } from "../account.ts";
import { profileFacts, publicFacts, textsIn } from "../known.ts";
import { withDelivery } from "../outbound/delivery.ts";
import { holdContact, proposeMail } from "../outbound/drafts.ts";
import { OUTREACH_SWITCH } from "../outbound/purposes.ts";
import { type NewMail, queueMail } from "../outbound/send.ts";
import { SMTP_UNREADY, smtpRefusal } from "../outbound/smtp-proof.ts";
import { textRefusal } from "../outbound/text-guard.ts";
import { findThread, historyOf, openThread, threadIdOf } from "../threads.ts";
import { hasAskedForToday } from "./ask-again.ts";
import { pauseForRate } from "./pause.ts";
import { basisIsAllowed, outreachRefusal, outreachStanding } from "./policy.ts";
import { nextRecipients } from "./recipients.ts";
import { askingAgain, firstMailFor, followUpTo, templatesOf } from "./templates.ts";

const letter = z.object({
  subject: z.string().describe("One plain line"),
  text: z.string().describe("The body, from greeting to closing"),
});

/** Gives each of today's recipients a run of their own. */
async function plan(ctx: Context, run: Run): Promise<Outcome> {
  const account = accountOf(ctx);
  if (refused(account)) return { state: "idle", code: account.code, summary: account.message };
  const paused = await pauseForRate(ctx, run.id);
  if (paused) return { state: "done", code: "PAUSED", summary: paused.cause, writes: paused.writes };
  const noSmtp = await smtpRefusal(ctx, account);
  if (!noSmtp) await ctx.commit(endTrouble(ctx, SMTP_UNREADY));
  const withoutSmtp = among(contacts.basis, account.transport === "smtp" ? [] : ["consent"]);
  const ids = (await nextRecipients(ctx, noSmtp && withoutSmtp)).map(({ id }) => id);
  if (ids.length === 0) {
    if (!noSmtp || (await nextRecipients(ctx, undefined)).length === 0) return IDLE;
    const writes = reportTrouble(ctx, {
      ...SMTP_UNREADY,
      cause: noSmtp.code,
      lasting: true,
      title: "Outreach waits for SMTP",
      urgent: false,
      detail: "Contacts are due who can be reached only by SMTP.",
      cure: noSmtp.message,
    });
    return { state: "held", code: noSmtp.code, summary: noSmtp.message, until: after(ctx.now(), DAY), writes };
  }
  const times = {
    heldUntil: after(ctx.now(), 20 * HOUR),
    purgeAt: after(ctx.now(), ctx.settings.mail.retentionDays * DAY),
  };
  return {
    state: "done",
    summary: `Chose ${ids.length} to write to.`,
    writes: [
      ctx.store.update(contacts, times, among(contacts.id, ids)),
      ids.map((id) => queueRun(ctx, run.task, `${id}-${run.seq}`, { subject: id })),
    ],
  };
}

async function reasonToAsk(ctx: Context, contact: Profile): Promise<string | undefined> {
  const { outreach } = ctx.settings;
  if (!basisIsAllowed(contact, outreach))
    return "They have not consented and are no customer. Check that their country's law allows this mail.";
  if ((await outreachStanding(ctx)).supervised)
    return outreach.approval ? "Outreach is in approval mode." : "No outreach has gone out yet.";
}

async function write(ctx: Context, run: Run, contact: Profile, ask: Ask): Promise<Outcome> {
  const suppressed = await suppressionOf(ctx, contact.email);
  // Only a tombstone can have got this far, after a restore, so the list gets its row back.
  if (suppressed) return { ...IDLE, writes: await suppress(ctx, contact.addressHash, suppressed) };

  const thread = { origin: "outreach", address: contact.email, about: null } as const;
  const threadId = threadIdOf(ctx, thread);
  const hasAsked = hasAskedForToday(ctx, await findThread(ctx, threadId));
  if (outreachRefusal(contact, ctx.settings.outreach, ctx.now(), hasAsked)) return IDLE;

  const language = contact.language ?? ctx.settings.language;
  const inThread = and(eq(outboundMails.threadId, threadId), eq(outboundMails.purpose, "outreach"));
  const earlier = await ctx.store.all(outboundMails, { where: inThread, orderBy: outboundMails.seq });
  // An attempt that the transport refused leaves nothing to follow up.
  const first = (await withDelivery(ctx, earlier)).find(({ state }) => state === "sent" || state === "unknown");
  const templates = await templatesOf(ctx);
  const usual = first ? followUpTo(templates, first.template) : firstMailFor(templates, contact);
  const template = hasAsked ? askingAgain(templates) : usual;
  const known = {
    publication: await publicFacts(ctx),
    template: template?.text ?? "",
    contact: await profileFacts(ctx, contact),
    history: await historyOf(ctx, threadId),
  };
  const lastAttempt = !hasAsked && contact.attempts === ctx.settings.outreach.maxEarlierAttempts;
  const question = { ...known, language, lastAttempt, notesFromTheOperator: await operatorNotes(ctx, run.task) };
  const written = await ask(JSON.stringify(question, null, 1), letter);
  if (refused(written)) return refusedOutcome(ctx, written);

  const ours = textsIn({ ...known, history: known.history.filter(({ from }) => from === "us") });
  const theirs = textsIn(known.history);
  const fault = textRefusal(written.text, ours, theirs) ?? textRefusal(written.subject, ours, theirs);
  const why = [fault?.message, await reasonToAsk(ctx, contact)].filter(Boolean).join(" ");
  const lawful = !fault && basisIsAllowed(contact, ctx.settings.outreach);
  const references = earlier.flatMap(({ transport, providerId }) => (transport === "smtp" && providerId) || []);
  const mail: NewMail = {
    ...written,
    key: run.id,
    purpose: "outreach",
    threadId,
    recipient: contact.email,
    language,
    references,
    template: template?.name,
  };
  return {
    state: "done",
    summary: why ? `A draft waits for approval. ${why}` : "A mail waits for the gate.",
    writes: [
      openThread(ctx, thread, written.subject.slice(0, 500)),
      holdContact(ctx, contact.email),
      why ? proposeMail(ctx, mail, { why, task: run.task, lawful }) : queueMail(ctx, mail),
    ],
  };
}

export const outreachRoutine: Routine = {
  name: "outreach",
  summary: "Each contact that is due for a first mail or a follow-up.",
  reach: "private",
  switches: [OUTREACH_SWITCH],
  async run(ctx, run, ask) {
    if (!run.subject) return plan(ctx, run);
    const contact = await findProfile(ctx, run.subject);
    return contact ? write(ctx, run, contact, ask) : IDLE;
  },
};
