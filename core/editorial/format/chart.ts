import type { Element } from "hast";
import type { Table } from "mdast";
import { oneLine } from "../../base/one-line.ts";
import { figureMentions } from "../claims/figures.ts";
import { element, text } from "./markup.ts";
import { wordingOf } from "./syntax-tree.ts";

const MAX_BARS = 16;
/** In pixels. Widths are percentages, so the words keep their size on any screen. */
const LINE = 20;
const BAR = 12;
const GAP = 8;
/** SVG does not wrap text, and so many characters fit the narrowest phone. */
const LINE_CHARACTERS = 30;

const FIGURE = String.raw`\d+(?:[.,'’]\d+)*`;
const AMOUNT = new RegExp(String.raw`^([+−–-]?)(${FIGURE}) ?([%‰]|°?\p{L}{1,12}(?:/\p{L}{1,8})?)$`, "u");
const SHARE = new RegExp(`^(${FIGURE}) (?:of|in|out of|von) (${FIGURE})$`);
const OF_ALL = "of all";

interface Figure {
  value: number;
  unit: string;
}
type Bar = Figure & { label: string };
interface Group {
  heading: string;
  bars: Bar[];
}

function valueOf(written: string | undefined, language: string): number {
  const [only, ...more] = figureMentions(written ?? "", language);
  return more.length === 0 ? Number(only?.needs[0]) : Number.NaN;
}

/** What a cell says, if that is one figure with its unit, or a count out of so many. */
function figureOf(cell: string, language: string): Figure | undefined {
  const [, part, whole] = SHARE.exec(cell) ?? [];
  const share = valueOf(part, language) / valueOf(whole, language);
  if (share <= 1) return { value: share, unit: OF_ALL };
  const [, sign = "", amount, unit] = AMOUNT.exec(cell) ?? [];
  const value = valueOf(amount, language) * (sign === "" || sign === "+" ? 1 : -1);
  return unit && Number.isFinite(value) ? { value, unit } : undefined;
}

/** The bars that belong side by side: those of a row if several columns hold figures, and otherwise those of the one column. */
function groupsOf([head = [], ...rows]: string[][], language: string): Group[] {
  const figures = rows.map((cells) => cells.map((cell) => figureOf(cell, language)));
  const columns = [...head.keys()].filter((column) => column > 0 && figures.every((row) => row[column]));
  const bar = (row: number, column: number, name = ""): Bar[] => {
    const figure = figures[row]?.[column];
    return figure ? [{ ...figure, label: [name, rows[row]?.[column]].filter(Boolean).join(": ") }] : [];
  };
  if (columns.length > 1)
    return rows.map(([heading = ""], row) => ({ heading, bars: columns.flatMap((at) => bar(row, at, head[at])) }));
  return columns.map((at) => ({ heading: head[at] ?? "", bars: rows.flatMap(([name], row) => bar(row, at, name)) }));
}

/** Where a bar lies, in per cent of the width. Bars of one unit share a scale that holds zero, and a share is set against its whole. */
function extentOf({ value, unit }: Bar, all: Bar[]): { zero: number; from: number; width: number } {
  const values = all.filter((other) => other.unit === unit).map((other) => other.value);
  const [low, high] = [Math.min(0, ...values), unit === OF_ALL ? 1 : Math.max(0, ...values)];
  const scaled = (amount: number) => Math.round((amount / (high - low || 1)) * 1000) / 10;
  return { zero: scaled(-low), from: scaled(Math.min(0, value) - low), width: scaled(Math.abs(value)) };
}

function linesOf(words: string): string[] {
  const line = new RegExp(String.raw`\S.{0,${LINE_CHARACTERS - 1}}(?= |$)|\S{${LINE_CHARACTERS}}`, "gu");
  return words.match(line) ?? [];
}

function draw(groups: Group[]): Element {
  const all = groups.flatMap(({ bars }) => bars);
  const shapes: Element[] = [];
  let y = 0;
  const write = (words: string, fontWeight?: string) => {
    for (const line of linesOf(words)) {
      shapes.push(element("text", { y: `${y + LINE - 5}`, fontWeight }, [text(line)]));
      y += LINE;
    }
  };
  const rectangle = (properties: Element["properties"]) =>
    shapes.push(element("rect", { y: `${y}`, height: BAR, ...properties }, []));
  for (const { heading, bars } of groups) {
    write(heading, "bold");
    y += GAP / 2;
    for (const bar of bars) {
      const { zero, from, width } = extentOf(bar, all);
      write(bar.label);
      if (bar.unit === OF_ALL) rectangle({ width: "100%", opacity: "0.12" });
      rectangle({ className: ["amount"], x: `${from}%`, width: `${width}%` });
      rectangle({ x: `${zero}%`, y: `${y - 2}`, width: 1, height: BAR + 4 });
      y += BAR + GAP;
    }
    y += GAP;
  }
  const ariaLabel = groups
    .map(({ heading, bars }) => [heading, ...bars.map(({ label }) => label)].join("; "))
    .join(". ");
  const frame = { width: "100%", height: y - GAP, overflow: "visible", fill: "currentColor", fontSize: "15" };
  return element("svg", { className: ["table-chart"], role: "img", ariaLabel, ...frame }, shapes);
}

/** A bar chart of a table, with no words but the table's. There is none unless bars can show its figures fairly. */
export function chartOf(table: Table, language: string): Element | undefined {
  if (table.children.length > MAX_BARS + 1) return undefined;
  const cells = table.children.map((row) => row.children.map((cell) => oneLine(wordingOf(cell))));
  const groups = groupsOf(cells, language);
  const isComparable = ({ bars }: Group) => bars.length > 1 && bars.every(({ unit }) => unit === bars[0]?.unit);
  const bars = groups.flatMap((group) => group.bars).length;
  return bars > 0 && bars <= MAX_BARS && groups.every(isComparable) ? draw(groups) : undefined;
}
