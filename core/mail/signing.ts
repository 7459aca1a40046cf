import { timingSafeEqual } from "node:crypto";
import type { Desk } from "../desk/desk.ts";
import { signatureOf } from "../desk/signatures.ts";
import { addressHash } from "../directory/suppression.ts";
import type { MailAccount } from "./account.ts";

/** 80 bits in lower-case hex, since mail servers may change an address's case. */
export function sign({ ports, owner }: Pick<Desk, "ports" | "owner">, use: string, value: string): string {
  return signatureOf(ports.config, JSON.stringify(["mail", owner, use, value])).slice(0, 20);
}

export function sameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Whoever writes to this address has seen a mail of ours in this thread. */
export function replyAddress(desk: Desk, account: MailAccount, threadId: string): string {
  return account.address.replace("@", `+${threadId.slice("th_".length)}.${sign(desk, "reply", threadId)}@`);
}

export function threadOfAddress(desk: Desk, address: string): string | undefined {
  const [, thread, signature = ""] = /\+([0-9a-f]{12})\.([0-9a-f]{20})@/.exec(address.toLowerCase()) ?? [];
  return thread && sameSecret(signature, sign(desk, "reply", `th_${thread}`)) ? `th_${thread}` : undefined;
}

/** It names the address by its hash, so it works for ever, even after an erasure or a restore. */
export function unsubscribeUrl(desk: Desk, address: string): string {
  const hash = addressHash(desk, address);
  return `${desk.ports.config.PUBLIC_URL}/mail/unsubscribe/${desk.owner}/${hash}.${sign(desk, "unsubscribe", hash)}`;
}

export function hashOfUnsubscribeToken(desk: Pick<Desk, "ports" | "owner">, token: string): string | undefined {
  const [hash = "", signature = ""] = token.split(".");
  return sameSecret(signature, sign(desk, "unsubscribe", hash)) ? hash : undefined;
}

/** Stands for the link in a stored interview mail. It is put in as the mail leaves, so no operator, token or model sees it. */
export const PERSONAL_LINK = "[personal link]";

export function personalUrl(desk: Desk, mailId: string): string {
  return `${desk.ports.config.PUBLIC_URL}/interview/${desk.owner}/${mailId}.${sign(desk, "personal", mailId)}`;
}

/** For a mail that quotes ours. */
export function withoutPersonalUrls(text: string): string {
  return text.replace(/(out_[0-9a-f]{20}\.)[0-9a-f]{20}/g, "$1…");
}

export function mailOfPersonalToken(desk: Pick<Desk, "ports" | "owner">, token: string): string | undefined {
  const [id = "", signature = ""] = token.split(".");
  return sameSecret(signature, sign(desk, "personal", id)) ? id : undefined;
}
