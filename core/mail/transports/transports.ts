import type { TransportName } from "../../../d1/schema/mail.ts";
import type { Ports } from "../../base/ports.ts";
import { messageOf } from "../../base/refusal.ts";
import type { MailAccount } from "../account.ts";
import { sendByCloudflare } from "./cloudflare.ts";
import { sendByResend } from "./resend.ts";
import { sendBySmtp } from "./smtp.ts";
import type { Handover, Message, Transport } from "./transport.ts";

const TRANSPORTS: Record<TransportName, Transport> = {
  cloudflare: sendByCloudflare,
  resend: sendByResend,
  smtp: sendBySmtp,
};

/** The one place where a mail leaves. */
export async function handOver(
  ports: Ports,
  account: MailAccount,
  by: TransportName,
  message: Message,
): Promise<Handover> {
  const handover = await TRANSPORTS[by](ports, account, message).catch(
    (error: unknown): Handover => ({ state: "unknown", reason: messageOf(error) }),
  );
  // Servers quote the address, and a reason is copied into incidents, which outlive an erasure.
  return "reason" in handover ? { ...handover, reason: handover.reason.replace(/[^\s<"]+@[^\s>"]+/g, "…") } : handover;
}
