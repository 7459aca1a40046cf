import type { Email } from "postal-mime";
import { isPermanent, meansDeadAddress } from "./dead-address.ts";
import { addressesIn, addressesOf, header, senderOf } from "./headers.ts";
import { field, type Report } from "./report.ts";

type Failures = { recipients: string[]; hard: boolean; permanent: boolean; delayed: boolean };

type Failure = { address: string | undefined; dead: boolean; permanent: boolean; delayed: boolean };

const MAX_RECIPIENTS = 100;

const STILL_TRYING =
  /warning (message )?only|only a (temporary|warning)|(do not|don't) (need|have) to resend|will (keep|continue) trying/i;

/** Whom a report is about, and whose address is gone. */
export function failuresIn(email: Email, report: Report): Failures {
  const stated = statedFailures(report);
  const failures = stated.length > 0 ? stated : describedFailures(email, report);
  return {
    recipients: [...new Set(failures.flatMap(({ address }) => address ?? []))],
    hard: failures.some(({ dead, delayed }) => dead && !delayed),
    permanent: failures.some(({ permanent, delayed }) => permanent && !delayed),
    delayed: failures.every(({ delayed }) => delayed),
  };
}

/** RFC 3464 has one block of fields for each recipient. */
function statedFailures({ fields, notice }: Report): Failure[] {
  const blocks = fields
    .split(/\n[ \t]*\n/)
    // Some servers leave out the empty line between two recipients.
    .flatMap((block) =>
      /^final-recipient:[^]*^final-recipient:/im.test(block) ? block.split(/^(?=final-recipient:)/im) : block,
    )
    .slice(0, MAX_RECIPIENTS)
    .filter(
      (block) => /^(final|original)-recipient:/im.test(block) && !/^action: *(deliver|relayed|expanded)/im.test(block),
    );
  return blocks.map((block) => {
    const [address] = addressesIn(`${field(block, "final-recipient")} ${field(block, "original-recipient")}`);
    const reason = `${field(block, "diagnostic-code") ?? ""}\nStatus: ${field(block, "status") ?? ""}`;
    const words = blocks.length > 1 ? passageOn(address, notice) : notice;
    const delayed = /^action: *delayed/im.test(block);
    return { address, dead: meansDeadAddress(reason, words), permanent: isPermanent(reason), delayed };
  });
}

function describedFailures(email: Email, report: Report): Failure[] {
  const recipients = namedRecipients(email, report);
  const delayed = STILL_TRYING.test(report.notice);
  return (recipients.length > 0 ? recipients : [undefined]).map((address) => {
    const words = recipients.length > 1 ? passageOn(address, report.notice, recipients) : report.notice;
    return { address, dead: meansDeadAddress("", words), permanent: isPermanent(words), delayed };
  });
}

function namedRecipients(email: Email, { notice, fields, returned }: Report): string[] {
  const declared = addressesIn(header(email, "x-failed-recipients") ?? field(fields, "original-rcpt-to") ?? "");
  if (declared.length > 0) return declared.slice(0, MAX_RECIPIENTS);
  const ours = new Set([senderOf(email), ...addressesOf(email.to), ...addressesIn(field(returned, "from") ?? "")]);
  const unrelated = /^\W{0,4}(from|sender|cc|reply-to|message-id|references|in-reply-to|mail from) ?:.*/gim;
  const mentioned = addressesIn(notice.replace(unrelated, "")).filter(
    (one) => !ours.has(one) && !/^(postmaster|abuse|support|helpdesk)@/.test(one),
  );
  return [...new Set(mentioned.length > 0 ? mentioned : addressesIn(field(returned, "to") ?? ""))].slice(
    0,
    MAX_RECIPIENTS,
  );
}

/** What a notice says from one address on, up to the next of the others. */
function passageOn(address: string | undefined, notice: string, all = addressesIn(notice)): string {
  const others = new Set(all.filter((one) => one !== address));
  let isOn = false;
  const lines = notice.split("\n").filter((line) => {
    const named = line.includes("@") ? addressesIn(line) : [];
    if (named.some((one) => others.has(one))) isOn = false;
    if (address && named.includes(address)) isOn = true;
    return isOn;
  });
  return lines.join("\n");
}
