import { eq, or } from "drizzle-orm";
import { outboundMails } from "../../d1/schema/mail.ts";
import { rarely } from "../../d1/store.ts";
import { type Context, openContext } from "../base/context.ts";
import type { Ports } from "../base/ports.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import { accountsOf, ownerOfAddress } from "./account.ts";
import { receiveMail } from "./inbound/receive.ts";
import { recordTrouble, type Trouble } from "./outbound/trouble.ts";
import { threadOfAddress } from "./signing.ts";
import { cloudflareEvent } from "./transports/cloudflare.ts";
import { fetchReceived, resendEvent, signedByResend } from "./transports/resend.ts";

function troubleOf(type: string, hard: boolean): Trouble | undefined {
  if (type.endsWith(".complained")) return "complaint";
  if (type.endsWith(".bounced")) return hard ? "hard-bounce" : "soft-bounce";
  if (/\.(failed|rejected|suppressed)$/.test(type)) return "soft-bounce";
}

async function record(ctx: Context, trouble: Trouble, providerId: string, id = ""): Promise<boolean> {
  const mail = await ctx.store.one(
    outboundMails,
    or(rarely(eq(outboundMails.providerId, providerId)), eq(outboundMails.id, id)),
  );
  if (mail) await recordTrouble(ctx, mail, trouble);
  return mail !== undefined;
}

/** False if no owner knows the mail, perhaps because the event has overtaken the answer to the send. */
export async function takeCloudflareEvent(ports: Ports, body: unknown): Promise<boolean> {
  const event = cloudflareEvent.safeParse(body).data;
  const trouble = event && troubleOf(event.type, event.payload.bounce?.type === "hard");
  if (!trouble) return true;
  for (const owner of accountsOf(ports.config).keys())
    if (await record(await openContext(ports, owner), trouble, event.payload.messageId)) return true;
  return false;
}

/** Resend's webhook: bounces, complaints, and the second door for arriving mail. */
export async function takeResendEvent(
  ports: Ports,
  owner: string,
  headers: Headers,
  body: string,
): Promise<Refusal | undefined> {
  const account = accountsOf(ports.config).get(owner);
  if (!account?.resend || !signedByResend(account.resend.webhookSecret, headers, body, ports.now()))
    return refusal("UNAUTHENTICATED", "The signature is missing, wrong or too old.");
  const event = resendEvent.safeParse(JSON.parse(body)).data;
  if (!event) return undefined;
  const { type, data } = event;
  const ctx = await openContext(ports, owner);
  const trouble = troubleOf(type, data.bounce?.type === "Permanent");
  if (trouble) await record(ctx, trouble, data.email_id, data.tags?.mail);
  if (type !== "email.received") return undefined;

  const named = [data.received_for, data.to, data.cc, data.bcc].flatMap((list) => list ?? []);
  const ours = named
    .map((one) => /<([^<>]*)>\s*$/.exec(one)?.[1] ?? one)
    .filter((address) => ownerOfAddress(ports.config, address) === owner);
  const to = ours.find((address) => threadOfAddress(ctx, address)) ?? ours[0];
  if (to) await receiveMail(ctx, await fetchReceived(ports, account, data.email_id), { from: null, to });
}
