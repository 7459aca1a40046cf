import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { contacts } from "../../../d1/schema/directory.ts";
import { inboundMails, type OutboundMail, outboundMails } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import { type Context, onlyIf, type Unconditional, type Write } from "../../base/context.ts";
import { notFound } from "../../base/operation.ts";
import { refusal, refused } from "../../base/refusal.ts";
import { after } from "../../base/time.ts";
import { contactIdOf, findProfile, type Profile } from "../../directory/contacts.ts";
import { suppressionOf } from "../../directory/suppression.ts";
import { type ApprovalKind, raise } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { enqueue } from "../../outbox/effect.ts";
import { accountOf } from "../account.ts";
import { compose } from "./compose.ts";
import { whyOutdated } from "./gate.ts";
import { MAIL_DRAFT } from "./purposes.ts";
import { recallWhere } from "./recall.ts";
import { findMail, mailEffect, mailIdOf, type NewMail, storeMail } from "./send.ts";

export const aMailText = z.string().trim().min(1).max(10_000);

const proposedMail = z.object({
  id: z.string(),
  why: z.string(),
  answers: z.string().optional(),
  /** Outreach with a legal basis, in which the guards have found nothing. */
  lawful: z.boolean().optional(),
});

function evidenceOf({ name, person, country, basis, obtainedFrom, obtainedAt, attempts, description }: Profile): Block {
  const facts = { Organisation: name, Person: person, Country: country, Basis: basis ?? "none", Profile: description };
  const history = { "Address from": obtainedFrom, "Obtained on": obtainedAt, "Earlier mails": attempts };
  const items = Object.entries({ ...facts, ...history }).map(([label, value]) => ({
    text: `${label}: ${value ?? "not known"}`,
  }));
  return { type: "list", label: "Who this is", items };
}

/** Keeps outreach from writing to them again while this mail waits, or soon after it was turned down. */
export function holdContact(ctx: Context, address: string): Unconditional {
  const heldUntil = after(ctx.now(), mailEffect.lifetimeMs);
  return ctx.store.update(contacts, { heldUntil }, eq(contacts.id, contactIdOf(ctx, address)));
}

/** Hands a draft to the outbox. If only an allowance has approved it, the gate asks again whether that holds. */
export function releaseDraft(ctx: Context, { id, purpose, text }: OutboundMail): Write {
  const isDraft = and(eq(outboundMails.id, id), eq(outboundMails.state, "draft"));
  return [
    onlyIf(ctx.store.exists(outboundMails, isDraft), "CHANGED", "The mail was called back a moment ago. Look again."),
    ctx.store.update(outboundMails, { state: "queued", approved: ctx.actor.kind !== "allowance", text }, isDraft),
    enqueue(ctx, mailEffect, id, { id, purpose }),
  ];
}

/** The payload holds ids alone, and a draft never changes while it waits. */
export const mailDraft: ApprovalKind<z.infer<typeof proposedMail>> = {
  kind: MAIL_DRAFT,
  label: "Mails to send",
  role: "editor",
  autonomy: { work: "outreach mails with a legal basis", covers: ({ lawful = false }) => lawful },
  payload: proposedMail,
  async show(ctx, { id, why, answers }) {
    const mail = await findMail(ctx, id);
    if (!mail) return { blocks: [{ type: "text", label: "Erased", text: "The recipient's data was erased." }] };
    const account = accountOf(ctx);
    const { subject, text } = refused(account) ? mail : compose(ctx, account, mail);
    const profile = await findProfile(ctx, contactIdOf(ctx, mail.recipient));
    const theirs = await ctx.store.all(inboundMails, { where: eq(inboundMails.id, answers ?? "") });
    return {
      blocks: [
        { type: "text", label: "Why it waits for you", text: why },
        ...theirs.map((one): Block => ({ type: "text", label: `What came from ${one.sender}`, text: one.text })),
        // A reader of this page must not be able to unsubscribe them.
        {
          type: "text",
          label: `To ${mail.recipient}: ${subject}`,
          text: text.replace(/(\/mail\/unsubscribe\/)\S+/, "$1…"),
        },
        ...(profile ? [evidenceOf(profile)] : []),
      ],
      editable: mail.text,
      actions: [{ label: "Never write to them", operation: "suppression_add", input: { target: mail.recipient } }],
    };
  },
  showEdited: (ctx, proposed) => mailDraft.show(ctx, proposed),
  async approve(ctx, { id }, edit) {
    const mail = await findMail(ctx, id);
    if (!mail) return notFound("mail", id);
    if (await suppressionOf(ctx, mail.recipient))
      return refusal("SUPPRESSED", "This address gets no mail. Reject this one.");
    const outdated = await whyOutdated(ctx, mail);
    if (outdated) return refusal("OUTDATED", `${outdated} Reject this mail.`);
    const text = aMailText.safeParse(edit ?? mail.text).data;
    if (!text) return refusal("INVALID_INPUT", "A mail has between 1 and 10,000 characters.");
    return [releaseDraft(ctx, { ...mail, text }), holdContact(ctx, mail.recipient)];
  },
  async reject(ctx, { id }) {
    const mail = await findMail(ctx, id);
    const isDraft = and(eq(outboundMails.id, id), eq(outboundMails.state, "draft"));
    return mail && [ctx.store.update(outboundMails, { state: "rejected" }, isDraft), holdContact(ctx, mail.recipient)];
  },
};

/** Stores a mail that goes out only if a person approves it. `answers` is the id of the mail that it replies to. */
export function proposeMail(
  ctx: Context,
  mail: NewMail,
  about: { why: string; task?: string; answers?: string; lawful?: boolean },
): Unconditional {
  const id = mailIdOf(ctx, mail.key);
  const { task, ...shown } = about;
  const title = `Send this ${mail.purpose === "reply" ? "reply" : `${mail.purpose} mail`}?`;
  return [
    storeMail(ctx, mail, "draft"),
    raise(ctx, mailDraft, { id: `ap_${id}`, subject: id, title, task, payload: { id, ...shown } }),
  ];
}

export function recallByKeys(ctx: Context, keys: string[]): Write {
  const ids = keys.map((key) => mailIdOf(ctx, key));
  return recallWhere(ctx, among(outboundMails.id, ids));
}
