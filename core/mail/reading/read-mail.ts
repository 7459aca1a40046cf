import type { Email } from "postal-mime";
import { mentionsIn } from "../../base/mentions.ts";
import { messageOf, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { abridge } from "./abridge.ts";
import { failuresIn } from "./failures.ts";
import { addressesOf, hasHeader, header, messageIdsIn, senderOf } from "./headers.ts";
import { kindOf, type MailKind, OUR_MARK } from "./mail-kind.ts";
import { newText } from "./new-text.ts";
import { NO_ORIGINAL, type Original, originalIn, splitReport } from "./report.ts";
import type { Earlier } from "./typed-in.ts";
import { type MailContext, writerOf } from "./writer.ts";

export const MAX_MAIL_BYTES = 25 * 2 ** 20;

const [LF, CR] = [10, 13];
const TEXT_WAS_CUT = "\n\n[This mail is too long to be read whole. The rest is in the raw mail.]";

export type Mail = {
  kind: MailKind;
  /** For a bounce, whether an address is gone: a full mailbox, a policy or a delay is not. Otherwise null. */
  hard: boolean | null;
  /** Whether it is a bounce after which another try would fail too, whatever the cause. */
  permanent: boolean;
  /** The addresses that a bounce or complaint is about. */
  recipients: string[];
  /** Whether a bounce only warns that the server is still trying. */
  delayed: boolean;
  from: string;
  fromName: string;
  /** `from`, or whom a form or a group names instead, which proves nothing. Null if it names nobody. */
  writer: string | null;
  /** Whether it has the header of our own mails. */
  marked: boolean;
  to: string[];
  subject: string;
  /** What the sender newly wrote. */
  text: string;
  /** The same, made exact by what was written before. */
  textAfter(earlier: Earlier): string;
  fullText: string;
  /** The addresses in its headers, its text and the mails that it carries. */
  mentions: string[];
  /** In angle brackets, like every message id here. */
  messageId: string | null;
  /** References, then In-Reply-To: the direct parent comes last. */
  references: string[];
  /** The mail that a bounce or complaint returns. */
  original: Original;
  /** A large file is decoded each time that its `bytes` are read. */
  attachments: { filename: string | null; contentType: string; readonly bytes: Uint8Array }[];
};

/** Reads a raw mail and tells a person's words from what machines send. */
export async function readMail(raw: Uint8Array, context: MailContext = {}): Promise<Mail | Refusal> {
  if (raw.length > MAX_MAIL_BYTES)
    return refusal(
      "MAIL_TOO_LARGE",
      `The mail is larger than ${MAX_MAIL_BYTES / 2 ** 20} MiB. Send large files as a link.`,
    );
  const abridged = abridge(withLineFeeds(raw));
  if (refused(abridged)) return abridged;
  const email = await parse(abridged.source);
  if (refused(email)) return email;

  const fullText = await textOf(email);
  if (refused(fullText)) return fullText;
  const cutFiles = email.attachments.filter(({ description = "" }) => abridged.cut.has(description));
  const note = abridged.cut.size > cutFiles.length ? TEXT_WAS_CUT : "";
  const report = splitReport(fullText, email.attachments);
  const kind = kindOf(email, report, context);
  const isReport = kind === "bounce" || kind === "complaint";
  const failures = isReport ? failuresIn(email, report) : undefined;
  const bounce = kind === "bounce" ? failures : undefined;
  const subject = email.subject ?? "";
  return {
    kind,
    hard: bounce?.hard ?? null,
    permanent: bounce?.permanent ?? false,
    recipients: failures?.recipients ?? [],
    delayed: bounce?.delayed ?? false,
    from: senderOf(email),
    fromName: email.from?.name ?? "",
    writer: writerOf(email, context),
    marked: hasHeader(email, OUR_MARK),
    to: addressesOf(email.to),
    subject,
    text: (isReport ? report.notice.trim() : newText(fullText, subject)) + note,
    textAfter: (earlier) => newText(fullText, subject, earlier) + note,
    fullText,
    mentions: mentionsIn(
      [...email.headers.map(({ value }) => value), fullText, email.html, report.fields, report.returned].join("\n"),
    ),
    messageId: messageIdsIn(header(email, "message-id"))[0] ?? null,
    references: referencesOf(email),
    original: isReport ? originalIn(report) : NO_ORIGINAL,
    attachments: email.attachments.map(({ filename, mimeType, content, description = "" }) => ({
      filename,
      contentType: mimeType,
      get bytes() {
        return abridged.cut.get(description)?.() ?? new Uint8Array(content as ArrayBuffer);
      },
    })),
  };
}

async function parse(source: Uint8Array): Promise<Email | Refusal> {
  const { default: PostalMime } = await import("postal-mime");
  try {
    const email = await PostalMime.parse(source, { forceRfc822Attachments: true });
    if (!email.text && !email.html && email.attachments.length === 0) email.text = bodyOfBrokenMultipart(email, source);
    if (hasHeader(email, "from", "to", "subject", "date", "received", "message-id", "content-type")) return email;
    return refusal("NOT_A_MAIL", "This is not a mail: it has no mail headers. Save the whole message as an .eml file.");
  } catch (error) {
    return refusal("MAIL_UNREADABLE", `The mail cannot be read: ${messageOf(error)}.`);
  }
}

/** Old Macs save a mail with carriage returns alone. */
function withLineFeeds(bytes: Uint8Array): Uint8Array {
  return bytes.includes(LF) ? bytes : bytes.map((byte) => (byte === CR ? LF : byte));
}

/** A multipart mail whose boundary never comes has no parts, yet its body is text that mail programs show. */
function bodyOfBrokenMultipart(email: Email, bytes: Uint8Array): string | undefined {
  const boundary = /^multipart\/.*boundary="?([^";]+)/is.exec(header(email, "content-type") ?? "")?.[1];
  if (!boundary) return;
  const raw = new TextDecoder().decode(bytes);
  return raw.includes(`\n--${boundary}`) ? undefined : raw.slice(raw.search(/\n\r?\n|$/));
}

async function textOf({ text, html }: Email): Promise<string | Refusal> {
  if (text?.trim() || !html) return (text ?? "").replace(/\r\n?/g, "\n").trim();
  const { htmlMailText } = await import("./html-mail.ts");
  return htmlMailText(html);
}

function referencesOf({ references, inReplyTo }: Email): string[] {
  const parents = messageIdsIn(inReplyTo);
  return [...new Set(messageIdsIn(references)).difference(new Set(parents)), ...new Set(parents)];
}
