import { oneLine } from "../../base/one-line.ts";
import { raisedAfter } from "./superscript.ts";
import { visitVisible } from "./visible-html.ts";

const BLOCK =
  /^(p|div|h[1-6]|ul|ol|dl|table|caption|pre|blockquote|hr|section|article|main|header|footer|aside|nav|fig\w+|address|details|summary)$/;
const LINE = /^(li|dt|dd|tr)$/;

/** The visible text of some HTML, with an empty line between paragraphs, and the targets of its links. */
export function readHtml(html: string): { text: string; hrefs: string[] } {
  const parts: string[] = [];
  const hrefs: string[] = [];
  let breaks = 0;
  let gap = "";
  let preformatted = 0;
  let raised = 0;
  let beforeRaised = "";

  function write(words: string): void {
    if (parts.length > 0) parts.push(breaks > 0 ? "\n".repeat(Math.min(breaks, 2)) : gap);
    parts.push(raised > 0 ? raisedAfter(beforeRaised, words) : words);
    breaks = 0;
    gap = "";
  }

  function cross(tag: string, step: 1 | -1): void {
    if (BLOCK.test(tag)) breaks = 2;
    if (LINE.test(tag)) breaks ||= 1;
    if (tag === "pre") preformatted += step;
    if (tag === "sup") raised += step;
  }

  visitVisible(html, {
    open(tag, { href }) {
      cross(tag, 1);
      if (tag === "br") breaks += 1;
      if (tag === "td" || tag === "th") gap = " | ";
      if (tag === "sup") beforeRaised = parts.at(-1) ?? "";
      if (tag === "a" && href) hrefs.push(href);
    },
    text(written) {
      const text = written.replace(/[\u00ad\u200b]/g, "");
      if (preformatted > 0) return write(text);
      if (/^\s/.test(text)) gap ||= " ";
      if (text.trim()) write(oneLine(text));
      if (/\s$/.test(text)) gap ||= " ";
    },
    close: (tag) => cross(tag, -1),
  });
  return { text: parts.join("").trim(), hrefs };
}

/** A title or abstract without the few tags that exporters leave in it. Any other `<` is text, as in `p<a`. */
export function withoutInlineTags(text: string): string {
  return text
    .replace(/(\d)<sup>([^<]{1,20})<\/sup>/gi, (_, digit: string, raised: string) => digit + raisedAfter(digit, raised))
    .replace(/<(i|b|em|strong|sub|sup|inf|span|cite|scp)(?: [^<>]{0,200})?>([^<]*)<\/\1>/gi, "$2");
}
