import { z } from "zod";
import { messageOf } from "../../base/refusal.ts";
import type { Transport } from "./transport.ts";

const LATER = /^E_(RATE|DAILY)_LIMIT_EXCEEDED$/;
const FINAL =
  /^E_(RECIPIENT_|SENDER_|HEADER|VALIDATION_ERROR|FIELD_MISSING|TOO_MANY_|CONTENT_TOO_LARGE|DELIVERY_FAILED)/;

/** Cloudflare's binding. It has no idempotency key, so an unknown outcome stays unknown. */
export const sendByCloudflare: Transport = async (
  ports,
  account,
  { fromName, to, replyTo, subject, text, headers },
) => {
  if (!ports.email) return { state: "failed", reason: "The Worker has no EMAIL binding. Add it to wrangler.toml." };
  try {
    const from = { name: fromName, email: account.address };
    const { messageId } = await ports.email.send({ from, to, subject, text, headers, ...(replyTo && { replyTo }) });
    return { state: "done", providerId: messageId };
  } catch (error) {
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    const reason = `Cloudflare: ${code} ${messageOf(error)}`;
    return { state: LATER.test(code) ? "later" : FINAL.test(code) ? "failed" : "unknown", reason };
  }
};

export const MAIL_EVENTS_QUEUE = "nightdesk-mail-events";

/** What an event subscription puts on the queue. */
export const cloudflareEvent = z.object({
  type: z.string(),
  payload: z.object({ messageId: z.string(), bounce: z.object({ type: z.string() }).nullish() }),
});
