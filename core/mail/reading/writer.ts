import type { Email } from "postal-mime";
import { addressesIn, addressesOf, header, senderOf } from "./headers.ts";

export type MailContext = { ownDomains?: string[]; ownAddresses?: string[]; envelopeFrom?: string };

/** Whether a domain is one of the owner's or lies above one, as example.org does above mail.example.org. */
export function isOwnDomain(domain: string, { ownDomains = [] }: MailContext): boolean {
  return domain.includes(".") && ownDomains.some((own) => `.${own.toLowerCase()}`.endsWith(`.${domain}`));
}

export function isOurs(address: string, { ownAddresses = [] }: MailContext): boolean {
  return ownAddresses.some((own) => own.toLowerCase() === address.replace(/\+[^@]*/, ""));
}

export function listIdOf(email: Email): string {
  return /([^<>\s]{1,255})>?$/.exec(header(email, "list-id") ?? "")?.[1]?.toLowerCase() ?? "";
}

function isTheGroup(address: string, email: Email): boolean {
  return (
    addressesIn(header(email, "list-post") ?? "").includes(address) || address.replace("@", ".") === listIdOf(email)
  );
}

/**
 * Who wrote a mail, as far as its headers say. A contact form and a group put their own address into From, and name the
 * writer in another header. Null if From is ours or the group's, and nobody is named.
 */
export function writerOf(email: Email, context: MailContext): string | null {
  const from = senderOf(email);
  const relays = (address: string) => isOurs(address, context) || isTheGroup(address, email);
  const addressed = new Set(addressesOf(email.to));
  const isOther = (address: string) => address !== from && !relays(address) && !addressed.has(address);
  const replyTo = addressesOf(email.replyTo);
  if (!relays(from)) return replyTo.includes(from) ? from : (replyTo.find(isOther) ?? from);
  const originals = ["x-original-from", "x-original-sender"].flatMap((name) => addressesIn(header(email, name) ?? ""));
  return [...replyTo, ...originals].find(isOther) ?? null;
}
