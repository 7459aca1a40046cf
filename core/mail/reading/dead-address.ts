import { anyOf } from "./any-of.ts";

const STATUS = /(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)/g;

/** RFC 3463 and 7505: no such mailbox, no such system, a malformed address, moved away, a domain that takes no mail. */
const GONE_STATUS = /^5\.1\.(1|2|3|6|10)$/;
/** RFC 3463: about the sender, a mailbox that exists, the message's size or content, or a policy. */
const OTHER_STATUS = /^5\.(1\.[78]|2\.[123]|3\.4|6\.\d+|7\.\d+)$/;
const POLICY_STATUS = /^5\.7\./;
const TEMPORARY_STATUS = /^4\./;
const TEMPORARY_REPLY = /(?<![\w.-])4(21|5[0-2])[ -]/;

/** RFC 5321: the address is refused in reply to RCPT. A refusal of HELO or MAIL is about us, and one of DATA about the message. */
const AT_THE_ADDRESS = /\brcpt/i;
const AT_THE_SENDER = anyOf(
  /(after|reply to) (helo|ehlo|mail from)|(helo command|client host) rejected|reverse (dns|lookup|hostname)|\bptr\b/,
  /sender( address| domain)?:? (is )?(rejected|verif|unknown|invalid|denied|refused)|(domain of|invalid|unknown|bad) sender/,
);
const AT_THE_MESSAGE = /end of data|(reply to|command) data|>>> data\b/i;
/** RFC 5321 has one code for a mailbox that is not there and for a refusal by policy. */
const AMBIGUOUS_REPLY = /\b550\b/;
/** This type of diagnostic (RFC 3464) is a delivery program's exit status, after the address was accepted. */
const LOCAL_PROGRAM = /^x-unix;/i;

const NO_MAILBOX = anyOf(
  /(user|recipient|address|mailbox|account|alias|addressee)( name| address)?( is| was)? (unknown|invalid|not (found|known|valid))/,
  /(unknown|invalid|no such|bad|non-?existent|not a valid|no valid) (\w+ |e-mail )?(user|recipient|mailbox|address|account|alias)/,
  /((?<!(may|might) )not|n't|no longer) exists?\b|no mailbox|unknown local.part|no longer (valid|in use)/,
  /not listed in .{0,30}(directory|address book)/,
  /ディレクトリ.{0,8}(見つかりません|ありません)|宛先不明|ユーザー?が?(存在しません|不明)/,
  /(address|user|recipient|mailbox)( \S+){0,4} (wasn't|couldn't be|could not be|was not|not) found/,
  /(empfänger|benutzer|adresse|postfach)( ist)? (unbekannt|nicht gefunden)|existiert nicht|unbekannter (empfänger|benutzer)/,
  /(utilisateur|destinataire|adresse) (inconnu|introuvable)|(utente|destinatario) (sconosciuto|inesistente)/,
);

/** How Exchange Online and Outlook.com answer for an address that they do not have. */
const MICROSOFT = anyOf(
  /5\.4\.1 .{0,100}recipient address rejected: access denied/,
  /550 (5\.5\.0 )?requested action not taken: mailbox unavailable/,
);

/** The codes 521 and 556 are those of RFC 7504, for a host or domain that takes no mail. */
const NO_DOMAIN = anyOf(
  /(host|domain)( name)?( \S+)? (unknown|not found|does not exist|couldn't be found)|(unknown|no such|illegal|invalid) (host|domain)/,
  /nxdomain|(no|n't find (a|any)) (mx|host|mail exchanger)\b|unroute?able (mail )?(address|domain)/,
  /null ?mx|(does not|doesn't) accept (e-?)?mail(?! from)|accepts no mail|\b(521|556)[ -]5\./,
);

const FULL = /(mailbox|folder|disk|inbox) (is )?full|quota|(insufficient|not enough) (\w+ )?(storage|space)/i;

const OTHER_CAUSE = anyOf(
  FULL,
  /too (large|big|many)|size (limit|exceed)|\bspam|virus|(black|block) ?list|\bblocked|reputation|\b(spf|dkim|dmarc)\b/,
  /relay(ing)? (access )?(denied|not)|disabled|suspend|timed? ?out|connection refused|try again|\bloop\b/,
);

const has = (text: string, status: RegExp) => (text.match(STATUS) ?? []).some((code) => status.test(code));
const plain = (text: string) => text.replace(/\s+/g, " ").replaceAll("’", "'");

/** RFC 3463 and 5321: a code that starts with 4 invites another try. A failure without a code does not. */
export function isPermanent(words: string): boolean {
  return has(words, /^5\./) || !(has(words, TEMPORARY_STATUS) || TEMPORARY_REPLY.test(words));
}

/**
 * Whether a failure says that the address is gone. `reason` is what the report's fields state, if it has any. The `notice`
 * is heard only where they decide nothing, since it often lists every cause that a failure might have.
 */
export function meansDeadAddress(reason: string, notice: string): boolean {
  const [stated, told] = [plain(reason), plain(notice)];
  const atTheAddress = AT_THE_ADDRESS.test(`${stated} ${told}`);
  return !isInDoubt(stated, told) && (verdictOn(stated, atTheAddress) ?? verdictOn(told, atTheAddress) ?? false);
}

/** A dead address is suppressed, and filters too answer "user unknown": the words need the protocol on their side. */
function isInDoubt(stated: string, told: string): boolean {
  const whole = `${stated} ${told}`;
  if (LOCAL_PROGRAM.test(stated) || (FULL.test(told) && !NO_MAILBOX.test(told))) return true;
  if (has(whole, GONE_STATUS) || [AT_THE_ADDRESS, NO_DOMAIN, MICROSOFT].some((sign) => sign.test(whole))) return false;
  return AT_THE_MESSAGE.test(whole) || has(whole, OTHER_STATUS) || (stated === "" && AMBIGUOUS_REPLY.test(told));
}

function verdictOn(words: string, atTheAddress: boolean): boolean | undefined {
  if (AT_THE_SENDER.test(words) || has(words, TEMPORARY_STATUS)) return false;
  const saysGone = NO_MAILBOX.test(words) || NO_DOMAIN.test(words) || MICROSOFT.test(words);
  if (saysGone && (has(words, GONE_STATUS) || (atTheAddress && !has(words, POLICY_STATUS)))) return true;
  if (has(words, OTHER_STATUS) || OTHER_CAUSE.test(words)) return false;
  if (saysGone || has(words, GONE_STATUS)) return true;
}
