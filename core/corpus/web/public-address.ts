import ipaddr from "ipaddr.js";
import { type Refusal, refusal } from "../../base/refusal.ts";

const PRIVATE_NAME = /(^|\.)(localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa)$/;

export function isPublicIp(address: string): boolean {
  return ipaddr.isValid(address) && ipaddr.process(address).range() === "unicast";
}

/** The address, if it is an ordinary one on the public web. */
export function publicUrl(address: string, base?: URL): URL | Refusal {
  const url = URL.parse(address, base?.href);
  if (!url || !/^https?:$/.test(url.protocol)) return refusal("BAD_URL", `${address} is not an http or https address.`);
  if (url.username || url.password) return refusal("BAD_URL", "An address must not hold a user name or password.");
  // The URL parser has already turned every spelling of an IP address into the usual one.
  const host = url.hostname.replace(/^\[|\]$|\.+$/g, "");
  const isPublic = ipaddr.isValid(host) ? isPublicIp(host) : host.includes(".") && !PRIVATE_NAME.test(host);
  return isPublic
    ? url
    : refusal("PRIVATE_ADDRESS", `${url.host} is not on the public web. Save the page and add it as a file.`);
}

export const hostOf = (address: string): string => new URL(address).host.replace(/^www\./, "");

/** Whether two addresses are on one host, with or without `www.`. */
export function sameHost(one: string, other: string): boolean {
  return hostOf(one) === hostOf(other);
}
