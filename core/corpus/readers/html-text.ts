import { oneLine } from "../../base/one-line.ts";
import { raisedAfter } from "./superscript.ts";
import { type Cell, tableText } from "./table-text.ts";
import { type Attributes, visitVisible } from "./visible-html.ts";

const BLOCK =
  /^(p|div|h[1-6]|ul|ol|dl|table|caption|pre|blockquote|hr|section|article|main|header|footer|aside|nav|fig\w+|address|details|summary)$/;
const LINE = /^(li|dt|dd|tr)$/;

/** How many characters a text's tables may take with their heads repeated. Those after that keep their plain rows. */
const ROOM_FOR_TABLES = 1_000_000;

/** The innermost table that is being read, and where in the text's parts its rows and its current cell start. */
interface Table {
  rows: Cell[][];
  start?: number;
  cellStart: number;
  inHead: boolean;
}

const spanOf = (written?: string) => Math.max(1, Number.parseInt(written ?? "", 10) || 1);
/** Only spaces that a browser keeps set a text in. */
const indentOf = (text: string) => (/^\s*/.exec(text)?.[0] ?? "").replace(/[ \t\r\n]/g, "").length;

/** The visible text of some HTML, with an empty line between paragraphs, and the targets of its links. */
export function readHtml(html: string): { text: string; hrefs: string[] } {
  const parts: string[] = [];
  const hrefs: string[] = [];
  let breaks = 0;
  let gap = "";
  let preformatted = 0;
  let raised = 0;
  let beforeRaised = "";
  let table: Table | undefined;
  let room = ROOM_FOR_TABLES;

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

  function openInTable(tag: string, { rowspan, colspan, align }: Attributes): void {
    if (tag === "table") table = { rows: [], cellStart: 0, inHead: false };
    if (!table) return;
    if (/^t(head|body|foot)$/.test(tag)) table.inHead = tag === "thead";
    if (tag === "tr") {
      table.start ??= parts.length;
      table.rows.push([]);
    }
    if (tag !== "td" && tag !== "th") return;
    table.cellStart = parts.length;
    const isHead = table.inHead || tag === "th";
    // Some journals set a row in by aligning its head to the right.
    const indent = align === "right" ? 1 : 0;
    table.rows.at(-1)?.push({ text: "", isHead, indent, rows: spanOf(rowspan), columns: spanOf(colspan) });
  }

  function closeInTable(tag: string): void {
    if (!table) return;
    const cell = table.rows.at(-1)?.at(-1);
    // The first part is what parts the cell from the text before it, if there is any.
    if (cell && (tag === "td" || tag === "th"))
      cell.text = oneLine(parts.slice(table.cellStart && table.cellStart + 1).join(""));
    if (tag === "thead") table.inHead = false;
    if (tag !== "table") return;
    const text = tableText(table.rows, room);
    if (text) {
      parts.length = table.start ?? parts.length;
      room -= text.length;
      breaks = 2;
      write(text);
    }
    table = undefined;
  }

  visitVisible(html, {
    open(tag, attributes) {
      const { href } = attributes;
      cross(tag, 1);
      openInTable(tag, attributes);
      if (tag === "br") breaks += 1;
      if (tag === "td" || tag === "th") gap = " | ";
      if (tag === "sup") beforeRaised = parts.at(-1) ?? "";
      if (tag === "a" && href) hrefs.push(href);
    },
    text(written) {
      const text = written.replace(/[\u00ad\u200b]/g, "");
      const cell = table?.cellStart === parts.length ? table.rows.at(-1)?.at(-1) : undefined;
      if (cell) cell.indent += indentOf(text);
      if (preformatted > 0) return write(text);
      if (/^\s/.test(text)) gap ||= " ";
      if (text.trim()) write(oneLine(text));
      if (/\s$/.test(text)) gap ||= " ";
    },
    close(tag) {
      closeInTable(tag);
      cross(tag, -1);
    },
  });
  return { text: parts.join("").trim(), hrefs };
}

/** A title or abstract without the few tags that exporters leave in it. Any other `<` is text, as in `p<a`. */
export function withoutInlineTags(text: string): string {
  return text
    .replace(/(\d)<sup>([^<]{1,20})<\/sup>/gi, (_, digit: string, raised: string) => digit + raisedAfter(digit, raised))
    .replace(/<(i|b|em|strong|sub|sup|inf|span|cite|scp)(?: [^<>]{0,200})?>([^<]*)<\/\1>/gi, "$2");
}
