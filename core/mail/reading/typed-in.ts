// People type their answers into the quoted copy of our mail, where nothing marks them as new.
import { headerBlockAt, introductionAt, QUOTED } from "./history-marks.ts";

/** What was written before, by us to this sender and by them to us. */
export interface Earlier {
  ours: string[];
  theirs: string[];
}

/** A line of so many letters and digits does not occur in another text by chance. */
const DISTINCTIVE = 20;
/** Each line is searched for, so this bounds the work. Later lines count as typed. */
const MAX_COMPARED = 2000;
const MAX_HEADER_LINES = 8;

/** Mail programs and filters rewrite these, or add them in angle brackets. */
const LINKS = /<?\b(https?:\/\/|mailto:)\S+|\[(cid|image):[^\]\n]{0,200}\]/g;
const INITIALS = /^\s*\[\p{Lu}[\p{L}. ]{1,20}\]:? +\S/u;
const NUMBERED = /^\s*\d\d?[.)]\s/;

const unmarked = (line: string): string => (QUOTED.test(line) ? line.replace(/^[\s>]+/, "") : line).trimEnd();
const lettersOf = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");

/** Tells whether a line comes from these texts, however they were wrapped. A short line needs the line above it for that. */
function quotesFrom(texts: string[]): (line: string, above: string) => boolean {
  const forms = texts.flatMap((text) => [text, text.replace(LINKS, "")]);
  const whole = forms.map(lettersOf).join(" ");
  const wholeLines = new Set(forms.flatMap((text) => text.split("\n").map(lettersOf)));
  const paragraphs = forms.flatMap((text) => text.split(/\n\s*\n/).map((one) => ` ${lettersOf(one)}`)).join("");
  function fits(letters: string, above: string): boolean {
    if (letters.length >= DISTINCTIVE) return whole.includes(letters);
    const opensParagraph = letters.length >= DISTINCTIVE / 2 && paragraphs.includes(` ${letters}`);
    return wholeLines.has(letters) || opensParagraph || (above !== "" && paragraphs.includes(above + letters));
  }
  return (line, above) =>
    fits(lettersOf(line.replace(LINKS, "")), lettersOf(above.replace(LINKS, ""))) ||
    fits(lettersOf(line), lettersOf(above));
}

/** The positions of the lines of each mail in a history, without the lines that introduce it. */
function mailsIn(lines: string[], positions: number[]): number[][] {
  const mails: number[][] = [[]];
  let body = 0;
  for (const at of positions) {
    if (at < body) continue;
    const length = headerBlockAt(lines, at) ? headerLength(lines, at) : introductionAt(lines, at);
    body = at + length;
    if (length > 0) mails.push([]);
    else mails.at(-1)?.push(at);
  }
  return mails;
}

function headerLength(lines: string[], at: number): number {
  const block = lines.slice(at, at + MAX_HEADER_LINES);
  const blank = block.findIndex((line) => !line.trim());
  return blank > 0 ? blank : block.findLastIndex((line) => /^[\s*]*[\p{L} ]{1,12}:/u.test(line)) + 1;
}

/**
 * What to keep of a history that quotes a mail of ours, by position: each line that was typed into it, and as a quote the
 * paragraph of ours that the line answers. Undefined if the history quotes none of our mails.
 */
export function typedInto(all: string[], history: number[], earlier: Earlier): Map<number, string> | undefined {
  if (earlier.ours.length === 0) return undefined;
  const lines = all.map(unmarked);
  const [isOurs, isOld] = [quotesFrom(earlier.ours), quotesFrom([...earlier.ours, ...earlier.theirs])];
  const last = history[MAX_COMPARED] ?? Infinity;
  const showsOurs = (at: number) =>
    at < last && lettersOf(lines[at] ?? "").length >= DISTINCTIVE && isOurs(lines[at] ?? "", "");
  const copies = mailsIn(lines, history).filter((mail) => mail.some(showsOurs));
  if (copies.length === 0) return undefined;

  const kept = new Map<number, string>();
  for (const copy of copies) {
    let question: number[] = [];
    let above = "";
    for (const at of copy) {
      const line = lines[at] ?? "";
      if (!line.trim()) continue;
      if (!lettersOf(line) || (at < last && isOld(line, above))) {
        if (!lines[at - 1]?.trim() || NUMBERED.test(line)) question = [];
        question.push(at);
        above = line;
        continue;
      }
      for (const ours of question) kept.set(ours, `${ours === question[0] ? "\n" : ""}> ${lines[ours]}`);
      question = [];
      kept.set(at, lines[at - 1]?.trim() ? line : `\n${line}`);
    }
  }
  return kept;
}

/** For a history whose original we do not have: whether a line starts with initials, or stands between two numbered questions. */
export function looksAnswered(history: string[]): boolean {
  const lines = history.map(unmarked).filter((line) => line.trim());
  if (lines.some((line) => INITIALS.test(line))) return true;
  const starts = lines.flatMap((line, at) => (NUMBERED.test(line) ? at : []));
  return starts.slice(1).some((next, n) => {
    const item = lines.slice(starts[n], next);
    return item.slice(0, -1).some((line) => line.endsWith("?")) && !item.at(-1)?.endsWith("?");
  });
}
