import { refused } from "../core/base/refusal.ts";
import { MAX_MAIL_BYTES, type Mail, readMail } from "../core/mail/reading/read-mail.ts";
import { readFileUpTo } from "./read-file.ts";

type ShownMail = Pick<Mail, "kind" | "hard" | "recipients" | "from" | "writer" | "subject" | "text">;

type MailInspection = ({ file: string } & ShownMail) | { file: string; error: string };

/** What the mail reader makes of a file. `own` lists the owner's addresses and domains. */
export async function inspectMail(file: string, { own = [] }: { own?: string[] } = {}): Promise<MailInspection> {
  const bytes = await readFileUpTo(file, MAX_MAIL_BYTES);
  const ownDomains = own.map((entry) => entry.slice(entry.indexOf("@") + 1));
  const mail = refused(bytes) ? bytes : await readMail(bytes, { ownAddresses: own, ownDomains });
  if (refused(mail)) return { file, error: mail.message };
  const { kind, hard, recipients, from, writer, subject, text } = mail;
  return { file, kind, hard, recipients, from, writer, subject, text };
}
