import { Buffer } from "node:buffer";
import { type Refusal, refusal } from "../../base/refusal.ts";

/** Of the text in one part, and of that in all parts. Parsing takes ten times as much memory. */
const MAX_PART_BYTES = 2 ** 20;
const MAX_TEXT_BYTES = 2 * 2 ** 20;
/** What any part keeps: its headers and some lines. */
const OPENING_BYTES = 4096;
const MAX_PARTS = 500;

const LF = 10;
const MAX_DELIMITER_BYTES = 200;
const BOUNDARY = /\bboundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i;
const BASE64 = /^content-transfer-encoding:\s*base64/im;
const FILE = /^content-type:\s*(?!\s|text\/|message\/|multipart\/)/im;
const CUT = "nightdesk-cut-";

interface Part {
  /** With the line end before it. Empty for the mail's own headers and what follows them. */
  delimiter: Buffer;
  headers: string;
  /** Headers and body. */
  content: Buffer;
}

/** A mail in which the long parts are cut short. */
interface Abridged {
  source: Uint8Array;
  /** By the description that each cut part was given: how to get all of its bytes, where it is in base64. */
  cut: Map<string, (() => Uint8Array) | undefined>;
}

function headersAt(raw: Buffer, start: number): string {
  const opening = raw.toString("latin1", start, start + 64 * OPENING_BYTES);
  return /^.*?(^|\n)\r?\n/s.exec(opening)?.[0] ?? opening;
}

/** Splits at the boundaries that headers have declared (RFC 2046), and copies nothing. */
function* partsOf(raw: Buffer): Generator<Part> {
  const delimiters = new Set<string>();
  const endOfLine = (at: number) => raw.indexOf(LF, at + 1) + 1 || raw.length;
  const isDelimiter = (at: number) =>
    delimiters.has(raw.toString("latin1", at + 1, Math.min(endOfLine(at), at + MAX_DELIMITER_BYTES)).trimEnd());
  for (let start = 0, begin = 0; start < raw.length; begin = endOfLine(start)) {
    const headers = headersAt(raw, begin);
    const [, quoted, boundary = quoted] = BOUNDARY.exec(headers) ?? [];
    if (boundary) delimiters.add(`--${boundary}`).add(`--${boundary}--`);
    let end = raw.indexOf("\n--", begin);
    while (end >= 0 && !isDelimiter(end)) end = raw.indexOf("\n--", end + 1);
    if (end < 0) end = raw.length;
    yield { delimiter: raw.subarray(start, begin), headers, content: raw.subarray(begin, end) };
    start = end;
  }
}

/** Leaves out the bulk of a large mail, so that parsing one of 25 MiB fits a Worker's 128 MB. */
export function abridge(bytes: Uint8Array): Abridged | Refusal {
  const cut: Abridged["cut"] = new Map();
  if (bytes.length <= MAX_PART_BYTES) return { source: bytes, cut };
  const parts = [...partsOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).take(MAX_PARTS + 1)];
  if (parts.length > MAX_PARTS) return refusal("MAIL_UNREADABLE", `The mail has more than ${MAX_PARTS} parts.`);

  let left = MAX_TEXT_BYTES;
  const pieces = parts.flatMap(({ delimiter, headers, content }) => {
    const encoded = BASE64.test(headers);
    const room = Math.max(
      OPENING_BYTES,
      encoded && FILE.test(headers) ? headers.length : Math.min(MAX_PART_BYTES, left),
    );
    left -= Math.min(room, content.length);
    if (content.length <= room) return [delimiter, content];
    const description = `${CUT}${cut.size}`;
    cut.set(description, encoded ? () => Buffer.from(content.toString("latin1", headers.length), "base64") : undefined);
    return [delimiter, Buffer.from(`Content-Description: ${description}\r\n`), content.subarray(0, room)];
  });
  return { source: Buffer.concat(pieces), cut };
}
