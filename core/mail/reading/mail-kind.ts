import type { Email } from "postal-mime";
import { domainOf } from "../../directory/address.ts";
import { anyOf } from "./any-of.ts";
import { hasHeader, header, senderOf } from "./headers.ts";
import { field, type Report } from "./report.ts";
import { isOurs, isOwnDomain, listIdOf, type MailContext, writerOf } from "./writer.ts";

export type MailKind = "human" | "bounce" | "complaint" | "auto-reply" | "delivered" | "list" | "own";

/** The header that every mail of ours has. */
export const OUR_MARK = "x-nightdesk-mail";

const DAEMON = /(^|[\s"<._-])(mail(er)?[-_. ]?daemon|mail delivery (sub)?system|mdaemon)\b/i;
const ROBOT = /^(post_?master|no[-_.]?reply|do[-_.]?not[-_.]?reply|bounces?|mailer|daemon)\b/i;
const BY_HAND = /^\s*(re|aw|fwd?|wg|tr|r|i):/i;

const BOUNCE_SUBJECT = anyOf(
  /undeliver|non[- ]?deliver|not (be )?delivered|returned (e?mail|to sender)|failure (notice|delivery)|delayed mail/,
  /delivery (status|fail|error|problem|report|notif|has failed|delay|warning)|(mail|message) (system )?(error|fail|delayed)/,
  /unzustellbar|nicht zustellbar|zustellung.{0,20}fehlgeschlagen|non remis|non distribu|non recapitabile|mancato recapito/,
);
const BOUNCE_WORDING = anyOf(
  /\b55\d\b.{0,60}(no such user|not taken|rejected|unavailable)/,
  /(not|n't|unable to|failed to) (be |been |able to )?deliver|did not reach|undeliver|delivery.{0,50}(failed|failure|delayed)/,
  /\b[45]\d\d[ -]#?[45]\.\d\.\d|permanent (fatal )?(error|failure)|user unknown|unknown user|mailbox (is )?full/,
  /nicht zugestellt|pas (pu )?[eê]tre (remis|distribu)|impossibile recapitare/,
);
const AWAY_SUBJECT = anyOf(
  /^\W{0,3}(auto(matic|mated)?[- ]?(reply|response|answer)|out of (the )?office( auto ?reply| reply)?) ?([:\])-]|$)/,
  /^\W{0,3}(automatische antwort|abwesenheits(notiz|meldung)|r[ée]ponse automatique|risposta automatica) ?([:\])-]|$)/,
);

/** Who or what sent a mail. A machine's mail is never answered, so the words of its body alone never make a mail a machine's. */
export function kindOf(email: Email, report: Report, context: MailContext): MailKind {
  if (isComplaint(email, report)) return "complaint";
  const status = deliveryStatus(email, report, context);
  if (status) return status;
  if (isOwn(email, context)) return "own";
  // A mail program's unsubscribe button marks its mail as automatic, but a person pressed it.
  if (/^unsubscribe$/i.test(email.subject ?? "")) return "human";
  if (isAutoReply(email)) return "auto-reply";
  if (isList(email, context)) return "list";
  const byMachine = isGenerated(email) && !carriesWriter(email, context);
  return byMachine || DAEMON.test(senderOf(email)) ? "auto-reply" : "human";
}

/** A contact form is a program too, but it names a person, at another domain than its own. */
function carriesWriter(email: Email, context: MailContext): boolean {
  const writer = writerOf(email, context);
  return writer !== null && !ROBOT.test(writer) && domainOf(writer) !== domainOf(senderOf(email));
}

/** Whether nobody reads what is sent to such an address. */
export function takesNoReplies(address: string): boolean {
  return /^(no[-_.]?reply|do[-_.]?not[-_.]?reply)\b/.test(address);
}

function reportType(email: Email): string | undefined {
  return /^multipart\/report.*report-type="?([\w-]+)/is.exec(header(email, "content-type") ?? "")?.[1]?.toLowerCase();
}

const hasPart = (email: Email, type: RegExp) => email.attachments.some(({ mimeType }) => type.test(mimeType));

/** RFC 5965, and the forms in which Microsoft and Amazon pass on a complaint. */
function isComplaint(email: Email, { notice, returned }: Report): boolean {
  if (reportType(email) === "feedback-report" || hasPart(email, /feedback-report/)) return true;
  if (/"(notification|event)Type\\?" ?: ?\\?"Complaint/.test(notice)) return true;
  return /^complaint about message from/i.test(email.subject ?? "") && field(returned, "received") !== undefined;
}

function deliveryStatus(email: Email, report: Report, context: MailContext): MailKind | undefined {
  const { envelopeFrom } = context;
  const subject = email.subject ?? "";
  const sender = senderOf(email);
  if (reportType(email) === "disposition-notification") return "auto-reply";
  const event = /"(?:notification|event)Type\\?" ?: ?\\?"(Bounce|Delivery)\\?"/.exec(report.notice)?.[1];
  if (event && !BY_HAND.test(subject)) return event === "Bounce" ? "bounce" : "delivered";

  const isStandard =
    reportType(email) === "delivery-status" || (hasPart(email, /delivery-status/) && !BY_HAND.test(subject));
  const isDaemon = DAEMON.test(`${email.from?.name} ${sender}`) || hasHeader(email, "x-failed-recipients");
  const hasNoSender = /^(<\s*>|<?mailer-daemon>?)?$/i.test(envelopeFrom ?? header(email, "return-path") ?? "unknown");
  const isProgram = (ROBOT.test(sender) || isGenerated(email)) && !carriesWriter(email, context);
  const isRobot = hasNoSender || isProgram || !sender.includes("@");
  const [bySubject, byWording] = [
    BOUNCE_SUBJECT.test(subject),
    BOUNCE_WORDING.test(report.notice) || report.fields !== "",
  ];
  if (!isStandard && AWAY_SUBJECT.test(subject)) return;
  const isReport = isStandard || isDaemon || (isRobot && (bySubject || byWording));
  if (!isReport) return;

  const actions = report.fields.match(/^action:.*/gim) ?? [];
  const succeeded = actions.length > 0 && actions.every((action) => /deliver(ed|able)|relayed|expanded/i.test(action));
  return succeeded ? "delivered" : "bounce";
}

function isOwn(email: Email, context: MailContext): boolean {
  return hasHeader(email, OUR_MARK) || (isOurs(senderOf(email), context) && writerOf(email, context) === null);
}

/** RFC 3834, and what responders set that do not follow it. */
function isAutoReply(email: Email): boolean {
  return (
    /^auto-replied/i.test(header(email, "auto-submitted") ?? "") ||
    /^auto[-_]reply/i.test(header(email, "precedence") ?? "") ||
    hasHeader(email, "x-autoreply", "x-autorespond", "x-autoresponder") ||
    AWAY_SUBJECT.test(email.subject ?? "")
  );
}

/** Exchange marks a person's mail as generated when a rule passes it on. */
function isGenerated(email: Email): boolean {
  const isPassedOn = hasHeader(email, "resent-from", "x-ms-exchange-forwardingloop", "x-ms-exchange-inbox-rules-loop");
  return /^auto-(generated|notified)/i.test(header(email, "auto-submitted") ?? "") && !isPassedOn;
}

/** A group on the owner's own domain, such as info@, adds list headers to every mail that it passes on. */
function isList(email: Email, context: MailContext): boolean {
  const listId = listIdOf(email);
  if (isOwnDomain(listId.slice(listId.indexOf(".") + 1), context)) return false;
  // The service that sends a form's mail may add them too.
  if (isOwnDomain(domainOf(senderOf(email)), context) && carriesWriter(email, context)) return false;
  return (
    hasHeader(email, "list-id", "list-unsubscribe", "list-post") ||
    /^(bulk|list|junk)/i.test(header(email, "precedence") ?? "")
  );
}
