import { unzipSync } from "fflate";
import { type Handler, Parser } from "htmlparser2";
import { type Refusal, refusal } from "../../base/refusal.ts";

const MAX_UNPACKED_BYTES = 10 * 2 ** 20;
const MAX_NESTING = 200;
const BODY = /^word\/document\d*\.xml$/;
/** What was moved away under tracked changes, the second copy of a text box, and a paragraph's tab stops. */
const UNSEEN = ["moveFrom", "Fallback", "pPr"];
const OFF = ["0", "false", "off"];
const SIGNS = new Map(Object.entries({ tab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" }));

/** A paragraph that is being read. The text boxes that are anchored in it follow it. */
interface Paragraph {
  text: string;
  /** The paragraphs inside it. */
  inner: string;
  /** Its end was struck out, so it runs on into the next. */
  runsOn: boolean;
  /** Whether the run of text at hand is formatted as hidden. */
  hidden: boolean;
}

const blank = (): Paragraph => ({ text: "", inner: "", runsOn: false, hidden: false });

function textOf(xml: string): string {
  const open: string[] = [];
  const document = blank();
  const paragraphs: Paragraph[] = [];
  const current = () => paragraphs.at(-1) ?? document;
  const isSeen = () => !open.some((tag) => UNSEEN.includes(tag));
  function add(text?: string): void {
    if (text && !current().hidden && isSeen()) current().text += text;
  }
  function endParagraph(): void {
    const { text, inner, runsOn } = paragraphs.pop() ?? blank();
    if (isSeen()) current().inner += text + (runsOn && !inner ? "" : "\n\n") + inner;
  }
  const handler: Partial<Handler> = {
    onopentag(name, { "w:val": value = "" }) {
      const tag = name.slice(name.indexOf(":") + 1);
      if (open.push(tag) > MAX_NESTING) throw new Error("it is nested too deeply");
      const place = open.slice(-3).join("/");
      if (tag === "p") paragraphs.push(blank());
      if (tag === "r") current().hidden = false;
      if (place === "r/rPr/vanish") current().hidden = !OFF.includes(value);
      if (place === "pPr/rPr/del") current().runsOn = true;
      add(SIGNS.get(tag));
    },
    ontext: (text) => open.at(-1) === "t" && add(text),
    onclosetag: () => open.pop() === "p" && endParagraph(),
  };
  new Parser(handler, { xmlMode: true }).end(xml);
  return document.inner.replace(/\n{3,}/g, "\n\n").trim();
}

/** The text of a Word document with its tracked changes accepted. Hidden text, comments, headers and footnotes are left out. */
export function readDocx(bytes: Uint8Array): string | Refusal {
  try {
    let room = MAX_UNPACKED_BYTES;
    const files = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (BODY.test(name)) room -= Math.max(size, originalSize);
        return BODY.test(name) && room >= 0;
      },
    });
    if (room < 0) return refusal("TOO_LARGE", `Its text unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MB.`);
    const [body] = Object.values(files);
    return body
      ? textOf(new TextDecoder().decode(body))
      : refusal("BAD_DOCUMENT", "It is an archive, but no Word document.");
  } catch {
    return refusal("BAD_DOCUMENT", "It is damaged or locked. Save it again as docx or PDF, without a password.");
  }
}
