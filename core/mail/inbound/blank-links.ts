// Tokens can read stored mail and backups, so a personal link that comes back in a quote is overwritten before it is stored.
import { Buffer } from "node:buffer";
import { PERSONAL_LINK } from "../signing.ts";

/** A link's signature, and the text of the mail that it left in. */
export interface SentLink {
  secret: string;
  text: string;
}

/** What wrapping, quoting, quoted-printable, HTML and UTF-16 put between two characters. */
const GAP = String.raw`(?:=\r?\n|=0[AD]|=[2A]0|=C2|[\s>\0]|<w?br ?/?>|&gt;|&nbsp;){0,12}`;
const BASE64_BODY = /^content-transfer-encoding:\s*base64[^]*?(?:\n\r?\n|$(?![^]))([A-Za-z0-9+/=\r\n]*)/dgim;
/** Text comes first in a forwarded mail, and a Worker has no room to decode a large file as well. */
const MAX_DECODED = 2 ** 21;
const MAX_NESTING = 3;
/** A mail filter's address for a link can be long, and HTML repeats it. */
const MAX_REWRITTEN = 6000;

function spelled(text: string): string {
  return Array.from(text.replaceAll(" ", ""), (letter) => RegExp.escape(letter)).join(GAP);
}

const ANY_URL = new RegExp(String.raw`${spelled("http")}(?:=\r?\n|[^\s"<>])+`, "gi");

/** Keeps the length, the line ends and the escapes, so that the mail stays well-formed. */
function overwrite(bytes: Buffer, at: number, found: string): void {
  const blank = found.replace(/=[0-9A-F]{2}|<[^>]*>|&\w+;|[a-z\d]/gi, (piece) => (piece.length > 1 ? piece : "x"));
  bytes.write(blank, at, "latin1");
}

/** A mail filter swaps a link for an address of its own that leads there. It still stands between the same words of ours. */
function blankBetween(bytes: Buffer, text: string, sent: string): void {
  const [lead = "", rest = ""] = sent.split(PERSONAL_LINK).map((half) => half.trim());
  const [before] = /[ -~]{1,20}$/.exec(lead) ?? [];
  const [after] = /^[ -~]{1,20}/.exec(rest) ?? [];
  if (!before || !after) return;
  const opening = new RegExp(spelled(before), "g");
  let passed = 0;
  for (const { index: end } of text.matchAll(new RegExp(spelled(after), "g"))) {
    const from = Math.max(passed, end - MAX_REWRITTEN);
    const start = from + ([...text.slice(from, end).matchAll(opening)].at(-1)?.index ?? end);
    for (const url of text.slice(start, end).matchAll(ANY_URL)) overwrite(bytes, start + url.index, url[0]);
    passed = end;
  }
}

function blankInBase64(bytes: Buffer, at: number, body: string, links: SentLink[], depth: number): void {
  const encoded = body.slice(0, MAX_DECODED).replace(/[\r\n]/g, "");
  const decoded = Buffer.from(encoded.slice(0, encoded.length - (encoded.length % 4)), "base64");
  const before = Buffer.from(decoded);
  blankLinks(decoded, links, depth + 1);
  if (decoded.equals(before)) return;
  let position = at;
  for (const letter of decoded.toString("base64")) {
    while (bytes[position] === 10 || bytes[position] === 13) position += 1;
    bytes[position++] = letter.charCodeAt(0);
  }
}

/** Overwrites these links where they stand in a raw mail, in its parts and in the mails that it carries. */
export function blankLinks(raw: Uint8Array, links: SentLink[], depth = 0): void {
  if (links.length === 0) return;
  const bytes = Buffer.from(raw.buffer, raw.byteOffset, raw.length);
  const text = bytes.toString("latin1");
  const secrets = new RegExp(links.map(({ secret }) => spelled(secret)).join("|"), "gi");
  for (const found of text.matchAll(secrets)) overwrite(bytes, found.index, found[0]);
  for (const sent of new Set(links.map((link) => link.text))) blankBetween(bytes, text, sent);
  if (depth === MAX_NESTING) return;
  for (const { 1: body, indices } of text.matchAll(BASE64_BODY))
    if (body) blankInBase64(bytes, indices?.[1]?.[0] ?? 0, body, links, depth);
}
