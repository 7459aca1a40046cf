import { domainToASCII } from "node:url";

/** RFC 5322's dot-atom, without `%` and `!`, by which old servers route a mail on to somebody else. */
const LOCAL_PART = /^[a-z\d#$&'*+/=?^_`{|}~-]+(\.[a-z\d#$&'*+/=?^_`{|}~-]+)*$/i;
const DOMAIN = /^([a-z\d]([a-z\d-]{0,61}[a-z\d])?\.)+[a-z][a-z\d-]{0,61}[a-z\d]$/;

/** One bare address in lower case with its domain in ASCII, safe in a header or an envelope; undefined for anything else. */
export function normaliseAddress(text: string): string | undefined {
  if (text.length > 1000) return;
  const [local = "", written = "", ...more] = text.trim().split("@");
  // A mail program would decode `=?…?=` into other characters.
  if (more.length > 0 || local.length > 64 || !LOCAL_PART.test(local) || local.includes("=?")) return;
  if (!/^[\p{L}\p{M}\p{N}.-]+$/u.test(written)) return;
  const domain = domainToASCII(written);
  const address = `${local.toLowerCase()}@${domain}`;
  return DOMAIN.test(domain) && address.length <= 254 ? address : undefined;
}

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1).toLowerCase();
}
