import { timingSafeEqual } from "node:crypto";
import type { Context } from "../base/context.ts";
import { signatureOf } from "../base/signatures.ts";
import { addressHash } from "../directory/suppression.ts";
import type { MailAccount } from "./account.ts";

/** 80 bits in lower-case hex, since mail servers may change an address's case. */
export function sign({ ports, owner }: Pick<Context, "ports" | "owner">, use: string, value: string): string {
  return signatureOf(ports.config, JSON.stringify(["mail", owner, use, value])).slice(0, 20);
}

export function sameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Whoever writes to this address has seen a mail of ours in this thread. */
export function replyAddress(ctx: Context, account: MailAccount, threadId: string): string {
  return account.address.replace("@", `+${threadId.slice("th_".length)}.${sign(ctx, "reply", threadId)}@`);
}

export function threadOfAddress(ctx: Context, address: string): string | undefined {
  const [, thread, signature = ""] = /\+([0-9a-f]{12})\.([0-9a-f]{20})@/.exec(address.toLowerCase()) ?? [];
  return thread && sameSecret(signature, sign(ctx, "reply", `th_${thread}`)) ? `th_${thread}` : undefined;
}

/** It names the address by its hash, so it works for ever, even after an erasure or a restore. */
export function unsubscribeUrl(ctx: Context, address: string, language: string): string {
  const hash = addressHash(ctx, address);
  const token = `${hash}.${sign(ctx, "unsubscribe", hash)}`;
  return `${ctx.ports.config.PUBLIC_URL}/mail/unsubscribe/${ctx.owner}/${language}/${token}`;
}

export function hashOfUnsubscribeToken(ctx: Pick<Context, "ports" | "owner">, token: string): string | undefined {
  const [hash = "", signature = ""] = token.split(".");
  return sameSecret(signature, sign(ctx, "unsubscribe", hash)) ? hash : undefined;
}

/** Stands for the link in a stored interview mail. It is put in as the mail leaves, so no operator, token or model sees it. */
export const PERSONAL_LINK = "[personal link]";

export function personalSecret(ctx: Pick<Context, "ports" | "owner">, mailId: string): string {
  return sign(ctx, "personal", mailId);
}

export function personalUrl(ctx: Context, mailId: string): string {
  return `${ctx.ports.config.PUBLIC_URL}/interview/${ctx.owner}/${mailId}.${personalSecret(ctx, mailId)}`;
}

/** For a mail that quotes ours. */
export function withoutPersonalUrls(text: string): string {
  return text.replace(/(out_[0-9a-f]{20}\.)[0-9a-f]{20}/g, "$1…");
}

export function mailOfPersonalToken(ctx: Pick<Context, "ports" | "owner">, token: string): string | undefined {
  const [id = "", signature = ""] = token.split(".");
  return sameSecret(signature, personalSecret(ctx, id)) ? id : undefined;
}
