/** What stands where an erased person's address or words were. */
export const ERASED_MARK = "[erased]";

// Inside JSON an address may follow an escaped line or page end, whose letter is no part of it.
const WORD_START = /(?:(?<![a-z\d]|[a-z\d][_.+%&'-])(?!(?<=\\)[fnrt])|(?<=\\[fnrt]))/;
const MAILBOX = /[a-z\d](?:[\w+%&'-]|\.(?!\.)){0,63}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/;
const ADDRESS = new RegExp(WORD_START.source + MAILBOX.source, "gi");
const ID = /\b[a-z]{2,3}_[0-9a-f]{12,24}\b/g;

/** Keeps a row below D1's 2 MB. */
const MAX_MENTIONS = 3000;

/** The mail addresses in a text or in JSON, each once and in lower case. */
export function addressesMentioned(text: string): string[] {
  return text.includes("@") ? [...new Set(text.match(ADDRESS)?.map((address) => address.toLowerCase()))] : [];
}

/** An address as `addressesMentioned` finds it, which is only its end if it holds a rare character such as `#`. */
export function mentionOf(address: string): string {
  return addressesMentioned(address).at(-1) ?? address;
}

/** The addresses and ids in a file's text. Kept in the file's row, they let an erasure find it without reading the bucket. */
export function mentionsIn(text: string): string[] {
  return [...addressesMentioned(text), ...new Set(text.match(ID))].slice(0, MAX_MENTIONS);
}

export function mentions(text: string, address: string): boolean {
  return addressesMentioned(text).includes(mentionOf(address));
}

/** The text with a mark in place of this address, in whatever letter case. JSON stays JSON. */
export function withoutAddress(text: string, address: string): string {
  const wanted = mentionOf(address);
  return text.replace(ADDRESS, (found) => (found.toLowerCase() === wanted ? ERASED_MARK : found));
}
