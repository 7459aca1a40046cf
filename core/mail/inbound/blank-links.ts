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
/** In one mail, and in each that it carries. */
const MAX_PARTS = 500;
/** A mail filter's address for a link can be long, and HTML repeats it. */
const MAX_REWRITTEN = 6000;

function spelled(text: string): string {
  return Array.from(text.replaceAll(" ", ""), (letter) => RegExp.escape(letter)).join(GAP);
}

const ANY_URL = new RegExp(String.raw`${spelled("http")}(?:=\r?\n|[^\s"<>])+`, "gi");

/** Keeps the length, the line ends and the escapes, so that the mail stays well-formed. */
function overwrite(bytes: Buffer, at: number, found: string): void {
  const blanked = found.replace(/=[0-9A-F]{2}|<[^>]*>|&\w+;|[a-z\d]/gi, (piece) => (piece.length > 1 ? piece : "x"));
  bytes.write(blanked, at, "latin1");
}

/** The words of ours on both sides of a link. */
interface Frame {
  before: RegExp;
  after: RegExp;
}

interface Patterns {
  secrets: RegExp;
  frames: Frame[];
}

function frameOf(sent: string): Frame[] {
  const [lead = "", rest = ""] = sent.split(PERSONAL_LINK).map((half) => half.trim());
  const [before] = /[ -~]{1,20}$/.exec(lead) ?? [];
  const [after] = /^[ -~]{1,20}/.exec(rest) ?? [];
  return before && after ? [{ before: new RegExp(spelled(before), "g"), after: new RegExp(spelled(after), "g") }] : [];
}

/** A mail filter swaps a link for an address of its own that leads there. It still stands between the same words of ours. */
function blankBetween(bytes: Buffer, text: string, { before, after }: Frame): void {
  let passed = 0;
  for (const { index: end } of text.matchAll(after)) {
    const from = Math.max(passed, end - MAX_REWRITTEN);
    const start = from + ([...text.slice(from, end).matchAll(before)].at(-1)?.index ?? end);
    for (const url of text.slice(start, end).matchAll(ANY_URL)) overwrite(bytes, start + url.index, url[0]);
    passed = end;
  }
}

function blankInBase64(bytes: Buffer, at: number, body: string, patterns: Patterns, depth: number): void {
  const encoded = body.slice(0, MAX_DECODED).replace(/[\r\n]/g, "");
  const decoded = Buffer.from(encoded.slice(0, encoded.length - (encoded.length % 4)), "base64");
  const before = Buffer.from(decoded);
  blank(decoded, patterns, depth + 1);
  if (decoded.equals(before)) return;
  let position = at;
  for (const letter of decoded.toString("base64")) {
    while (bytes[position] === 10 || bytes[position] === 13) position += 1;
    bytes[position++] = letter.charCodeAt(0);
  }
}

function blank(bytes: Buffer, patterns: Patterns, depth: number): void {
  const text = bytes.toString("latin1");
  for (const found of text.matchAll(patterns.secrets)) overwrite(bytes, found.index, found[0]);
  for (const frame of patterns.frames) blankBetween(bytes, text, frame);
  if (depth === MAX_NESTING) return;
  for (const { 1: body, indices } of text.matchAll(BASE64_BODY).take(MAX_PARTS))
    if (body) blankInBase64(bytes, indices?.[1]?.[0] ?? 0, body, patterns, depth);
}

/** Overwrites these links where they stand in a raw mail, in its parts and in the mails that it carries. */
export function blankLinks(raw: Uint8Array, links: SentLink[]): void {
  if (links.length === 0) return;
  const secrets = new RegExp(links.map(({ secret }) => spelled(secret)).join("|"), "gi");
  const frames = new Map(
    links.flatMap(({ text }) => frameOf(text)).map((one) => [one.before.source + one.after.source, one]),
  );
  blank(Buffer.from(raw.buffer, raw.byteOffset, raw.length), { secrets, frames: [...frames.values()] }, 0);
}
