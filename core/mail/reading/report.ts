import type { Attachment } from "postal-mime";
import { anyOf } from "./any-of.ts";
import { addressesIn, messageIdsIn } from "./headers.ts";

/** A mail seen as a server's report, in the three parts of RFC 6522. Servers that write plain text are split alike. */
export type Report = {
  /** What the server says in words. */
  notice: string;
  /** Its fields for programs, unfolded. */
  fields: string;
  /** The start of the mail that it returns. */
  returned: string;
};

export type Original = { messageId: string | null; mailId: string | null; replyTo: string | null };

export const NO_ORIGINAL: Original = { messageId: null, mailId: null, replyTo: null };

/** Reports and headers are short; this keeps the work on a large mail small. */
const OPENING_LENGTH = 64 * 1024;

const FIELDS_TYPE = /^message\/(global-)?(delivery-status|feedback-report|disposition-notification)$/;
const RETURNED_TYPE = /^(message\/(rfc822|global|partial)|text\/rfc822)/;
const RETURNED_STARTS = anyOf(
  /^[ >|]{0,4}(received: ?(from|by|\()|return-path:|dkim-signature:|x-nightdesk-mail:)/,
  /^content-type: *(message\/rfc822|text\/rfc822-headers)/,
  /^\W{0,12}(this is a copy of|below this line is a copy|original (message|mail) (follows|headers?)|unsent message follows)/,
  /^ {0,4}-+ ?(original|returned|undelivered) message ?-/,
);
const FIELD = /^(reporting-mta|final-recipient|original-recipient|feedback-type):/im;

export function splitReport(text: string, parts: Attachment[]): Report {
  const decoded = (type: RegExp) =>
    parts
      .filter(({ mimeType }) => type.test(mimeType))
      .slice(0, 10)
      .map(({ content }) =>
        new TextDecoder().decode((content as ArrayBuffer).slice(0, OPENING_LENGTH)).replace(/\r\n?/g, "\n"),
      )
      .join("\n\n");
  const lines = text.slice(0, OPENING_LENGTH).split("\n");
  const cut = lines.findIndex((line) => RETURNED_STARTS.test(line));
  const notice = lines.slice(0, cut < 0 ? undefined : cut).join("\n");
  const inText = FIELD.exec(notice);
  return {
    notice,
    fields: unfold(decoded(FIELDS_TYPE) || (inText ? notice.slice(inText.index) : "")),
    returned: [decoded(RETURNED_TYPE), lines.slice(Math.max(cut, 0)).join("\n"), decoded(/^text\/plain$/)].join("\n\n"),
  };
}

function unfold(fields: string): string {
  return fields.replace(/\n[ \t]+(?=\S)/g, " ");
}

/** The value of the first line `name: value` in a text, even where the line is indented, quoted or folded. */
export function field(text: string, name: string): string | undefined {
  return new RegExp(`^[ \\t>|]{0,8}${name} ?:(.*(?:\\n[ \\t]+(?![\\w-]+:)\\S.*)*)`, "im").exec(text)?.[1]?.trim();
}

/** What identifies the mail that a report is about. */
export function originalIn({ returned }: Report): Original {
  return {
    messageId: messageIdsIn(field(returned, "message-id"))[0] ?? null,
    mailId: field(returned, "x-nightdesk-mail")?.split(/\s/)[0] || null,
    replyTo: addressesIn(field(returned, "reply-to") ?? "")[0] ?? null,
  };
}
