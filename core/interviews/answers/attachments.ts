import { type Refusal, refusal, refused } from "../../base/refusal.ts";
import { isPdf, MAX_WORKER_BYTES, readSource } from "../../corpus/readers/read-source.ts";
import type { Mail } from "../../mail/reading/read-mail.ts";
import { readDocx } from "./read-docx.ts";

type Attachment = Mail["attachments"][number];

const MAX_DOCUMENTS = 5;

/** Pictures in a signature, visiting cards and the like. */
const NO_DOCUMENT = /^image\/|vcard|calendar|signature/;

async function textOf({ bytes, filename, contentType }: Attachment): Promise<string | Refusal> {
  if (bytes.length > MAX_WORKER_BYTES) return refusal("TOO_LARGE", `It is over ${MAX_WORKER_BYTES / 2 ** 20} MB.`);
  if (/\.docx$/i.test(filename ?? "") || contentType.includes("wordprocessingml")) return readDocx(bytes);
  if (!isPdf(bytes) && contentType !== "text/plain")
    return refusal("UNSUPPORTED", "It is not a PDF, docx or text file.");
  const reading = await readSource(bytes, { name: "It", contentType });
  return refused(reading) ? reading : reading.records.map(({ text }) => text).join("\n\n");
}

/** The text of each attached document, or why it has none. */
export async function readAttachments(attachments: Attachment[]): Promise<(string | Refusal)[]> {
  const texts: (string | Refusal)[] = [];
  for (const one of attachments.filter(({ contentType }) => !NO_DOCUMENT.test(contentType))) {
    if (texts.length === MAX_DOCUMENTS)
      return [...texts, refusal("TOO_MANY", `Only ${MAX_DOCUMENTS} documents of a mail are read.`)];
    texts.push((await textOf(one)) || refusal("NO_TEXT", "It holds no text."));
  }
  return texts;
}
