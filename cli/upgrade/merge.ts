import { diffArrays } from "diff";

/** Lines that take the place of those from `start` up to `end` in the text that both sides began with. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

const linesOf = (text: string) => text.trimEnd().split("\n");

function hunksOf(base: string, changed: string): Hunk[] {
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(linesOf(base), linesOf(changed))) {
    const end = added ? at : at + value.length;
    const last = hunks.at(-1);
    if (added && last?.end === at) last.lines.push(...value);
    else if (added || removed) hunks.push({ start: at, end, lines: added ? [...value] : [] });
    at = end;
  }
  return hunks;
}

/** How many lines have to go or come to make the one text of the other. */
export function distance(one: string, other: string): number {
  return hunksOf(one, other).reduce((sum, { start, end, lines }) => sum + end - start + lines.length, 0);
}

const same = (a: Hunk, b: Hunk) => a.start === b.start && a.end === b.end && a.lines.join("\n") === b.lines.join("\n");

const holds = (text: string, { lines }: Hunk) =>
  `\n${text}\n`.includes(`\n${lines.join("\n").replace(/^\n+|\n+$/g, "")}\n`);

// Neighbouring lines do not clash, as they would in Git: in front matter each line is a setting of its own.
const overlap = (a: Hunk, b: Hunk) => (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);

/**
 * The owner's text with the shipped changes made in it. Where both changed the same lines the owner's stay, and `leftOut`
 * shows the shipped change as a diff.
 */
export function merge(base: string, own: string, shipped: string): { text: string; leftOut: string } {
  const owners = hunksOf(base, own);
  const isTaken = (hunk: Hunk) => owners.some((other) => same(hunk, other)) || (holds(own, hunk) && !holds(base, hunk));
  const fresh = hunksOf(base, shipped).filter((hunk) => !isTaken(hunk));
  const { taken = [], clashing = [] } = Object.groupBy(fresh, (hunk) =>
    owners.some((other) => overlap(hunk, other)) ? "clashing" : "taken",
  );
  const lines = linesOf(base);
  const lastFirst = [...owners, ...taken].toSorted((a, b) => a.start - b.start || a.end - b.end).toReversed();
  const merged = lastFirst.reduce(
    (text, hunk) => text.toSpliced(hunk.start, hunk.end - hunk.start, ...hunk.lines),
    lines,
  );
  const asDiff = ({ start, end, lines: added }: Hunk) =>
    [...lines.slice(start, end).map((line) => `-${line}`), ...added.map((line) => `+${line}`)].join("\n");
  return { text: taken.length > 0 ? `${merged.join("\n")}\n` : own, leftOut: clashing.map(asDiff).join("\n\n") };
}
