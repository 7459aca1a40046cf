import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { contacts } from "../../../d1/schema/directory.ts";
import { inboundMails, outboundMails } from "../../../d1/schema/mail.ts";
import { among } from "../../../d1/store.ts";
import type { Desk, Write } from "../../desk/desk.ts";
import { notFound } from "../../desk/operation.ts";
import { refusal, refused } from "../../desk/refusal.ts";
import { after } from "../../desk/time.ts";
import { contactIdOf, findProfile, type Profile } from "../../directory/contacts.ts";
import { type ApprovalKind, raise, voidApproval } from "../../governance/approvals/approval.ts";
import type { Block } from "../../governance/approvals/view.ts";
import { enqueue } from "../../outbox/effect.ts";
import { accountOf } from "../account.ts";
import { compose } from "./compose.ts";
import { whyOutdated } from "./gate.ts";
import { findMail, mailEffect, mailIdOf, type NewMail, recallWhere, storeMail } from "./send.ts";

export const aMailText = z.string().trim().min(1).max(10_000);

const proposedMail = z.object({ id: z.string(), why: z.string(), answers: z.string().optional() });

function evidenceOf({ name, person, country, basis, obtainedFrom, obtainedAt, attempts, description }: Profile): Block {
  const facts = { Organisation: name, Person: person, Country: country, Basis: basis ?? "none", Profile: description };
  const history = { "Address from": obtainedFrom, "Obtained on": obtainedAt, "Earlier mails": attempts };
  const items = Object.entries({ ...facts, ...history }).map(([label, value]) => ({
    text: `${label}: ${value ?? "not known"}`,
  }));
  return { type: "list", label: "Who this is", items };
}

/** Keeps outreach from writing to them again while this mail waits, or soon after it was turned down. */
export function holdContact(desk: Desk, address: string): Write {
  const heldUntil = after(desk.now(), mailEffect.lifetimeMs);
  return desk.store.update(contacts, { heldUntil }, eq(contacts.id, contactIdOf(desk, address)));
}

/** The payload holds ids alone, and a draft never changes while it waits. */
export const mailDraft: ApprovalKind<z.infer<typeof proposedMail>> = {
  kind: "mail-draft",
  label: "Mails to send",
  role: "editor",
  payload: proposedMail,
  async show(desk, { id, why, answers }) {
    const mail = await findMail(desk, id);
    if (!mail) return { blocks: [{ type: "text", label: "Erased", text: "The recipient's data was erased." }] };
    const account = accountOf(desk);
    const { subject, text } = refused(account) ? mail : compose(desk, account, mail);
    const profile = await findProfile(desk, contactIdOf(desk, mail.recipient));
    const theirs = await desk.store.all(inboundMails, { where: eq(inboundMails.id, answers ?? "") });
    return {
      blocks: [
        { type: "text", label: "Why it waits for you", text: why },
        ...theirs.map((one): Block => ({ type: "text", label: "What they wrote", text: one.text })),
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
  async approve(desk, { id }, edit) {
    const mail = await findMail(desk, id);
    if (!mail) return notFound("mail", id);
    const outdated = await whyOutdated(desk, mail);
    if (outdated) return refusal("OUTDATED", `${outdated} Reject this mail.`);
    const text = aMailText.safeParse(edit ?? mail.text).data;
    if (!text) return refusal("INVALID_INPUT", "A mail has between 1 and 10,000 characters.");
    return [
      desk.store.update(outboundMails, { state: "queued", approved: true, text }, eq(outboundMails.id, id)),
      enqueue(desk, mailEffect, id, { id, purpose: mail.purpose }),
      holdContact(desk, mail.recipient),
    ];
  },
  async reject(desk, { id }) {
    const mail = await findMail(desk, id);
    const isDraft = and(eq(outboundMails.id, id), eq(outboundMails.state, "draft"));
    return (
      mail && [desk.store.update(outboundMails, { state: "rejected" }, isDraft), holdContact(desk, mail.recipient)]
    );
  },
};

/** Stores a mail that goes out only if a person approves it. `answers` is the id of the mail that it replies to. */
export function proposeMail(desk: Desk, mail: NewMail, about: { why: string; task?: string; answers?: string }): Write {
  const id = mailIdOf(desk, mail.key);
  const { task, ...shown } = about;
  const title = `Send this ${mail.purpose === "reply" ? "reply" : `${mail.purpose} mail`}?`;
  return [
    storeMail(desk, mail, "draft"),
    raise(desk, mailDraft, { id: `ap_${id}`, subject: id, title, task, payload: { id, ...shown } }),
  ];
}

/** Calls back the mails with these keys that have not been tried yet, whether they wait for a person or in the outbox. */
export function recallByKeys(desk: Desk, keys: string[]): Write {
  const ids = keys.map((key) => mailIdOf(desk, key));
  return [ids.map((id) => voidApproval(desk, mailDraft, id)), recallWhere(desk, among(outboundMails.id, ids))];
}
