import { Buffer, isUtf8 } from "node:buffer";
import { decodeBuffer } from "encoding-sniffer";
import { type Refusal, refusal } from "../../base/refusal.ts";

const OPENING_LENGTH = 16 * 1024;
const CONTROL = /[^\P{Cc}\s\u0080-\u009f]/gu;

/** Bytes as text with LF line ends, in the encoding that a BOM, the content type or the markup declares, else UTF-8. */
export function decodeText(bytes: Uint8Array, contentType = ""): string | Refusal {
  const text = decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    transportLayerEncodingLabel: /charset=["']?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: "utf-8",
    maxBytes: OPENING_LENGTH,
  });
  if (!text.trim()) return refusal("EMPTY", "is empty. Save or download it again.");

  const opening = text.slice(0, OPENING_LENGTH);
  if (count(opening, CONTROL) > Math.max(1, opening.length / 100)) {
    return refusal("BINARY", "is not text. Save it as PDF, HTML, RIS, BibTeX or plain text in UTF-8.");
  }
  if (!isUtf8(bytes) && count(text, /\ufffd/g) * 2 > count(text, /\P{ASCII}/gu)) {
    return refusal("ENCODING", "is not in UTF-8 and does not name its true encoding. Save it as UTF-8.");
  }
  return text.replace(/\r\n?/g, "\n").replace(CONTROL, "").replaceAll("\ufeff", "");
}

function count(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, "").length;
}
