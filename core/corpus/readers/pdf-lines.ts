import type { StructuredTextItem } from "unpdf";
import { oneLine } from "../../base/one-line.ts";
import { REFERENCES_HEADING } from "./reference-list.ts";
import { raisedAfter } from "./superscript.ts";

/** A line of a PDF page. `y` counts upwards, in points. */
export interface Line {
  text: string;
  size: number;
  left: number;
  right: number;
  y: number;
  /** Whether it has wide gaps, as a row of a table does. */
  isRow: boolean;
}

const COMBINING: Record<string, string> = { "¨": "\u0308", "´": "\u0301", "`": "\u0300", ˆ: "\u0302", "˜": "\u0303" };
// TeX draws an accent first and then the letter under it.
const LOOSE_ACCENT = /([¨´ˆ]|(?<=\p{L})`(?=[aeiou])|˜(?=[ano]))([aeiouıAEIOU]|(?<=˜)n)/gu;

/** A page's pieces of text, joined into lines in the order in which they are drawn. */
export function linesOf(items: StructuredTextItem[]): Line[] {
  const groups: StructuredTextItem[][] = [];
  let last: StructuredTextItem | undefined;
  for (const item of items) {
    const isBlank = !item.str.trim();
    if (last && (isBlank || Math.abs(item.y - last.y) < Math.max(last.fontSize, item.fontSize)))
      groups.at(-1)?.push(item);
    else if (!isBlank) groups.push([item]);
    if (!isBlank) last = item;
    if (item.hasEOL) last = undefined;
  }
  return groups.map(lineOf).filter(({ text }) => text);
}

function lineOf(items: StructuredTextItem[]): Line {
  const inked = items.filter(({ str }) => str.trim());
  const ends = inked.map(({ x, width }) => x + width);
  const { fontSize: size, y } = inked.reduce((longest, item) => (item.width > longest.width ? item : longest));
  let base = "";
  const pieces = items.map((item) => {
    if (item.fontSize < size * 0.85 && item.y > y + size * 0.15) return raisedAfter(base, item.str);
    base = item.str;
    return item.str;
  });
  const isRow = inked.slice(1).some(({ x }, index) => x - (ends[index] ?? x) > 2.5 * size);
  return { text: plainLetters(pieces.join("")), size, y, left: inked[0]?.x ?? 0, right: ends.at(-1) ?? 0, isRow };
}

function plainLetters(text: string): string {
  return oneLine(text.replace(/\p{Cc}/gu, " "))
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/[\u00ad\u200b]/g, "")
    .replace(LOOSE_ACCENT, (_, accent: string, letter: string) => letter.replace("ı", "i") + COMBINING[accent])
    .normalize();
}

/** Lines, grouped where neither spacing, type size nor an indent parts them. */
export function paragraphsOf(lines: Line[]): Line[][] {
  const steps = lines.slice(1).map((line, index) => ((lines[index]?.y ?? 0) - line.y) / line.size);
  const downwards = steps.filter((step) => step > 0.8 && step < 3).sort((a, b) => a - b);
  const usualStep = downwards[Math.floor((downwards.length - 1) / 2)] ?? 1.2;
  const paragraphs: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const previous = lines[index - 1];
    if (previous && continues(previous, line, usualStep)) paragraphs.at(-1)?.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

function continues(previous: Line, line: Line, usualStep: number): boolean {
  if (previous.isRow || line.isRow || Math.abs(previous.size - line.size) > 0.12 * line.size) return false;
  if ([previous, line].some(({ text }) => REFERENCES_HEADING.test(text))) return false;
  const endsSentence = /[.!?:]["”’)]?[\d,–]{0,12}$/.test(previous.text);
  const startsLow = /^\p{Ll}/u.test(line.text);
  const step = (previous.y - line.y) / line.size;
  if (step < 0) return !endsSentence && startsLow;
  if (step > usualStep * 1.3) return false;
  const shortfall = line.right - previous.right;
  const isIndented = line.left - previous.left > 0.6 * line.size;
  if (endsSentence) return !isIndented && shortfall < 4 * line.size;
  return startsLow || shortfall < Math.max(10 * line.size, (line.right - line.left) * 0.4);
}
