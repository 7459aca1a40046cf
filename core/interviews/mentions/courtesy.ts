import { and, eq, isNull, not } from "drizzle-orm";
import { contacts } from "../../../d1/schema/directory.ts";
import { MENTION_MAIL } from "../../../d1/schema/mail.ts";
import type { Context, Write } from "../../base/context.ts";
import { type Profile, profilesOf } from "../../directory/contacts.ts";
import { contactIsSuppressed } from "../../directory/suppression.ts";
import { accountsOf } from "../../mail/account.ts";
import { proposeMail } from "../../mail/outbound/drafts.ts";
import { queueMail } from "../../mail/outbound/send.ts";
import { basisIsAllowed } from "../../mail/outreach/policy.ts";
import { openThread, threadIdOf } from "../../mail/threads.ts";
import { letter, type Wording, wordingFor } from "../wording.ts";

export const NOTIFIER = "mention-notifier";

const CANDIDATES = 10;

interface Courtesy {
  /** The same key never gives a second mail. */
  key: string;
  compose: (words: Wording) => { subject: string; body: string };
  /** Why a person should look, whatever the contact's consent. */
  doubt?: string;
}

/** Whom we can write to at an organisation. One who has consented comes first. A site without outreach writes to nobody unasked. */
export async function contactAt(ctx: Context, organisationId: string): Promise<Profile | undefined> {
  if (!accountsOf(ctx.ports.config).has(ctx.owner) || ctx.settings.outreach.perDay === 0) return undefined;
  const where = and(
    eq(contacts.organisationId, organisationId),
    isNull(contacts.trashedAt),
    not(contactIsSuppressed(ctx)),
  );
  const all = await profilesOf(ctx, await ctx.store.all(contacts, { where, orderBy: contacts.seq, limit: CANDIDATES }));
  return all.find((contact) => basisIsAllowed(contact, ctx.settings.outreach)) ?? all[0];
}

/** A mail that nobody asked for. Without consent it waits for approval, as outreach does. */
export function sendCourtesy(ctx: Context, contact: Profile, { key, compose, doubt }: Courtesy): Write {
  const { site, outreach } = ctx.settings;
  const language = contact.language ?? ctx.settings.language;
  const words = wordingFor({ language, form: contact.form ?? "formal" });
  const { subject, body } = compose(words);
  const thread = { origin: MENTION_MAIL, address: contact.email, about: key } as const;
  const text = letter(words, contact.person, site.name, body);
  const mail = {
    key,
    subject,
    text,
    language,
    purpose: thread.origin,
    threadId: threadIdOf(ctx, thread),
    recipient: contact.email,
  };
  const why = basisIsAllowed(contact, outreach)
    ? doubt
    : "They have not consented and are no customer. Check that the law allows this mail.";
  return [openThread(ctx, thread, subject), why ? proposeMail(ctx, mail, { why }) : queueMail(ctx, mail)];
}
