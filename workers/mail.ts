import { openContext } from "../core/base/context.ts";
import { logError } from "../core/base/log.ts";
import type { Ports } from "../core/base/ports.ts";
import { PATIENCE } from "../core/base/retry.ts";
import { ownerOfAddress } from "../core/mail/account.ts";
import { receiveMail } from "../core/mail/inbound/receive.ts";
import { DEAD_MAILBOX } from "../core/mail/outbound/smtp-proof.ts";
import { takeCloudflareEvent } from "../core/mail/provider-events.ts";
import { MAX_MAIL_BYTES } from "../core/mail/reading/read-mail.ts";
import { retryLater } from "./consumers.ts";

const TRIES_FOR_UNKNOWN_MAIL = 3;

/** The Email Worker. It routes by the envelope, and throws only if the mail could not be stored, so that the sender tries again. */
export async function receiveEmail(message: ForwardableEmailMessage, ports: Ports): Promise<void> {
  const owner = ownerOfAddress(ports.config, message.to);
  if (!owner || message.to.toLowerCase().startsWith(`${DEAD_MAILBOX}@`)) return message.setReject("No such mailbox");
  if (message.rawSize > MAX_MAIL_BYTES) return message.setReject("The mail is too large");
  const raw = new Uint8Array(await new Response(message.raw).arrayBuffer());
  await receiveMail(await openContext(ports, owner), raw, { from: message.from, to: message.to });
}

export async function consumeMailEvents(batch: MessageBatch, ports: Ports): Promise<void> {
  for (const message of batch.messages) {
    const known = await takeCloudflareEvent(ports, message.body).catch((error: unknown) =>
      logError(batch.queue, error),
    );
    const again = known === undefined || (!known && message.attempts < TRIES_FOR_UNKNOWN_MAIL);
    if (again) retryLater(message, PATIENCE.mailEvent);
  }
}
