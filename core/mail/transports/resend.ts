import { createHmac } from "node:crypto";
import { z } from "zod";
import type { Ports } from "../../base/ports.ts";
import { messageOf } from "../../base/refusal.ts";
import { HOUR, MINUTE, SECOND } from "../../base/time.ts";
import type { MailAccount } from "../account.ts";
import { sameSecret } from "../signing.ts";
import type { Transport } from "./transport.ts";

/** Resend remembers an idempotency key for 24 hours. */
export const REPEATABLE_MS = 23 * HOUR;
const WEBHOOK_TOLERANCE_MS = 5 * MINUTE;

function call(
  ports: Ports,
  account: MailAccount,
  path: string,
  post?: { key: string; body: unknown },
): Promise<Response> {
  const headers = { authorization: `Bearer ${account.resend?.apiKey}`, "user-agent": "Nightdesk" };
  return ports.fetch(`https://api.resend.com${path}`, {
    headers: { ...headers, ...(post && { "content-type": "application/json", "idempotency-key": post.key }) },
    ...(post && { method: "POST", body: JSON.stringify(post.body) }),
    redirect: "manual",
    signal: AbortSignal.timeout(30 * SECOND),
  });
}

export const sendByResend: Transport = async (
  ports,
  account,
  { id, fromName, to, replyTo, subject, text, headers },
) => {
  const from = `"${fromName.replace(/["\\]/g, "\\$&")}" <${account.address}>`;
  const body = { from, to: [to], reply_to: replyTo, subject, text, headers, tags: [{ name: "mail", value: id }] };
  const response = await call(ports, account, "/emails", { key: id, body }).catch(messageOf);
  if (typeof response === "string") return { state: "unknown", reason: `Resend: ${response}`, repeatable: true };
  if (response.ok) return { state: "done", providerId: z.object({ id: z.string() }).parse(await response.json()).id };
  const { status } = response;
  const reason = `Resend answered ${status}: ${(await response.text()).slice(0, 200)}`;
  if (status !== 409 && status < 500) return { state: status === 429 ? "later" : "failed", reason };
  // A conflict means that Resend has taken this key before: with other words, or in a request that is still running.
  return { state: "unknown", reason, repeatable: !reason.includes("invalid_idempotent_request") };
};

/** The webhook for a received mail carries neither body nor headers. */
export async function fetchReceived(ports: Ports, account: MailAccount, id: string): Promise<Uint8Array> {
  const found = await call(ports, account, `/emails/receiving/${encodeURIComponent(id)}`);
  if (!found.ok) throw new Error(`Resend answered ${found.status} for a received mail`);
  const { raw } = z.object({ raw: z.object({ download_url: z.url() }) }).parse(await found.json());
  const file = await ports.fetch(raw.download_url, { signal: AbortSignal.timeout(MINUTE) });
  if (!file.ok) throw new Error(`Resend answered ${file.status} for a raw mail`);
  return new Uint8Array(await file.arrayBuffer());
}

export function signedByResend(secret: string, headers: Headers, body: string, now: Date): boolean {
  const timestamp = headers.get("svix-timestamp") ?? "";
  const expected = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64"))
    .update(`${headers.get("svix-id")}.${timestamp}.${body}`)
    .digest("base64");
  return (
    Math.abs(now.getTime() - Number(timestamp) * SECOND) <= WEBHOOK_TOLERANCE_MS &&
    (headers.get("svix-signature") ?? "").split(" ").some((given) => sameSecret(given, `v1,${expected}`))
  );
}

const addresses = z.array(z.string()).nullish();

export const resendEvent = z.object({
  type: z.string(),
  data: z.object({
    email_id: z.string().default(""),
    received_for: addresses,
    to: addresses,
    cc: addresses,
    bcc: addresses,
    tags: z.object({ mail: z.string().optional() }).nullish().catch(undefined),
    bounce: z.object({ type: z.string() }).nullish(),
  }),
});
