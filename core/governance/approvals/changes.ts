import { type ChangeObject, diffArrays } from "diff";

/** Sentences that differ between two texts. Its lines are those of the later text, from 1. */
export interface TextChange {
  before: string;
  after: string;
  firstLine: number;
  lastLine: number;
}

/** Line ends, or a sentence with the citations and the space that follow it. */
const PIECE = /\n+|[^\n]+?(?:[.!?]["'”’»)*_]{0,3}(?: ?\[[^\]\n]{1,80}\]){0,20} +(?!\[)|(?=\n)|$)/g;
/** The search for a diff grows with its square. */
const MAX_EDITS = 600;

const piecesOf = (text: string) => text.trimEnd().match(PIECE) ?? [];
const lineEnds = (text: string) => text.split("\n").length - 1;
const isSame = (a: string, b: string) => a === b || (a.trim() !== "" && a.trimEnd() === b.trimEnd());

type Part = Pick<ChangeObject<string[]>, "added" | "removed" | "value">;

/** What is kept, removed and added. Texts that have little in common count as replaced whole. */
export function partsOf(before: string[], after: string[], comparator?: typeof isSame): Part[] {
  return (
    diffArrays(before, after, { maxEditLength: MAX_EDITS, comparator }) ?? [
      { added: false, removed: true, value: before },
      { added: true, removed: false, value: after },
    ]
  );
}

function hunksOf(before: string, after: string): TextChange[] {
  const hunks: (TextChange & { leadUp: string })[] = [];
  let [line, leadUp, isOpen] = [1, "", false];
  for (const { added, removed, value } of partsOf(piecesOf(before), piecesOf(after), isSame)) {
    const text = value.join("");
    if (!isOpen && (added || removed)) hunks.push({ before: "", after: "", firstLine: line, lastLine: line, leadUp });
    isOpen = added || removed;
    if (!removed) line += lineEnds(text);
    const hunk = hunks.at(-1);
    if (!isOpen || !hunk) leadUp = value.at(-1) ?? "";
    else if (removed) hunk.before += text;
    else Object.assign(hunk, { after: hunk.after + text, lastLine: line });
  }
  return hunks.map(({ leadUp, before, after, ...lines }) =>
    before.trim() === after.trim()
      ? { ...lines, before: leadUp.trim() + before, after: leadUp.trim() + after }
      : { ...lines, before: before.trim(), after: after.trim() },
  );
}

/** What differs between two texts, a sentence at a time. Changes within one paragraph come as one. */
export function changesIn(before: string, after: string): TextChange[] {
  const changes: TextChange[] = [];
  const joined = (...texts: string[]) => texts.filter(Boolean).join(" … ");
  for (const hunk of hunksOf(before, after)) {
    const last = changes.at(-1);
    if (last?.lastLine !== hunk.firstLine) changes.push(hunk);
    else
      Object.assign(last, {
        before: joined(last.before, hunk.before),
        after: joined(last.after, hunk.after),
        lastLine: hunk.lastLine,
      });
  }
  return changes;
}
