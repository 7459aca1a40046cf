import { oneLine } from "../../base/one-line.ts";
import { type Refusal, refusal } from "../../base/refusal.ts";
import { NestedTooDeep, visitVisible } from "../../corpus/readers/visible-html.ts";

const PARAGRAPH = /^(p|h[1-6]|blockquote|pre|table|ul|ol|hr)$/;
const LINE = /^(div|li|tr|dt|dd)$/;

/** An HTML mail as a plain-text client would have written it, with `> ` before each quoted line. */
export function htmlMailText(html: string): string | Refusal {
  try {
    return linesOf(html).join("\n").trim();
  } catch (error) {
    if (error instanceof NestedTooDeep)
      return refusal("MAIL_UNREADABLE", "The mail cannot be read: its HTML is nested too deeply.");
    throw error;
  }
}

function linesOf(html: string): string[] {
  const lines: string[] = [];
  let line = "";
  let quoted = 0;
  let preformatted = 0;

  function endLine(evenIfEmpty = false): void {
    const words = oneLine(line);
    if (words) lines.push(quoted > 0 ? `> ${words}` : words);
    else if (evenIfEmpty && lines.at(-1)) lines.push("");
    line = "";
  }

  function cross(tag: string, step: 1 | -1): void {
    if (LINE.test(tag) || PARAGRAPH.test(tag)) endLine();
    if (PARAGRAPH.test(tag)) endLine(true);
    if (tag === "blockquote") quoted += step;
    if (tag === "pre") preformatted += step;
    if (tag === "td" || tag === "th") line += " ";
  }

  visitVisible(html, {
    open: (tag) => (tag === "br" ? endLine(true) : cross(tag, 1)),
    text(text) {
      for (const [index, part] of (preformatted > 0 ? text.split("\n") : [text]).entries()) {
        if (index > 0) endLine(true);
        line += part;
      }
    },
    close: (tag) => cross(tag, -1),
  });
  endLine();
  return lines;
}
