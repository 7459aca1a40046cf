import type { Ports } from "../../base/ports.ts";
import type { MailAccount } from "../account.ts";

/** A mail as it leaves. It has one recipient, and every field but `text` is a single line. */
export interface Message {
  id: string;
  fromName: string;
  to: string;
  replyTo?: string;
  subject: string;
  text: string;
  headers: Record<string, string>;
}

export type Handover =
  | { state: "done"; providerId: string }
  /** `dead`: the address does not exist. */
  | { state: "failed"; reason: string; dead?: boolean }
  /** It certainly was not sent. */
  | { state: "later"; reason: string }
  /** `repeatable`: the service would not send it a second time. */
  | { state: "unknown"; reason: string; repeatable?: boolean };

/** A thrown error means that the outcome is unknown. */
export type Transport = (ports: Ports, account: MailAccount, message: Message) => Promise<Handover>;
