import { anyOf } from "./any-of.ts";
import { headerBlockAt, introductionAt, isWrittenByClient, QUOTED } from "./history-marks.ts";
import { type Earlier, looksAnswered, typedInto } from "./typed-in.ts";

const RULE = /^\s*[-_=*─]{4,}\s*$/;
const FORWARD_SUBJECT = /^\s*(fwd?|wg|tr|i):/i;
const FORWARD = anyOf(
  /^[\s-]{0,20}(forwarded message|begin forwarded|weitergeleitete nachricht|anfang der weitergeleiteten)/,
  /^[\s-]{0,20}(message transféré|début du message réexpédié|(inizio )?messaggio inoltrato)/,
);
const POINTS_BELOW = anyOf(
  /\b(inline|in-line|below|beneath|in (red|blue|green|bold|caps|the text))\b/,
  /\b(unten|untenstehend\w*|nachfolgend|nachstehend|im text|in (rot|blau|grün))\b/,
  /\b(ci-dessous|plus bas|dans le texte|en (rouge|bleu|gras)|sotto|di seguito|nel testo|in (rosso|blu))\b/,
);
const SPEAKS_OF_ANSWERS =
  /\b(my|our) (answers|responses)\b|\b(meinen?|unseren?) antworten\b|\b(mes|nos) r[ée]ponses|\b(mie|nostre) risposte/i;

/**
 * What the sender newly wrote. The quoted history goes, and what stands between or below its lines stays. So does what was
 * typed into it, which a comparison with the `earlier` mails shows. Without those, a history that may hide answers stays
 * whole, as a forwarded mail always does.
 */
export function newText(fullText: string, subject = "", earlier: Earlier = { ours: [], theirs: [] }): string {
  if (FORWARD_SUBJECT.test(subject)) return fullText.trim();
  const lines = fullText.split("\n");
  const end = unmarkedHistoryAt(lines);
  const own = ownLines(lines.slice(0, end));
  const history = [...lines.keys()].filter((at) => !own.has(at));
  const typed = typedInto(lines, history, earlier);
  if (typed) return joined(new Map([...own, ...typed]));

  const words = joined(own);
  if (end < lines.length) {
    const breaksOff = words === "" || (/[:,]$/.test(words) && !words.includes("\n"));
    const hidesAnswers = breaksOff || pointsToAnswers(words) || looksAnswered(lines.slice(end));
    return hidesAnswers ? joined(ownLines(lines)) : words;
  }
  const quote = lines.findIndex((line) => QUOTED.test(line));
  const answersOutside = [...own].some(([at, line]) => at > quote && line !== "");
  const promised = !answersOutside && SPEAKS_OF_ANSWERS.test(words);
  return promised || looksAnswered(history.map((at) => lines[at] ?? "")) ? fullText.trim() : words;
}

const pointsToAnswers = (words: string): boolean => POINTS_BELOW.test(words) || SPEAKS_OF_ANSWERS.test(words);

function joined(lines: Map<number, string>): string {
  return [...lines]
    .sort(([a], [b]) => a - b)
    .map(([, line]) => line)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** The lines that are neither quoted with `>` nor introduce such a quote, by position. */
function ownLines(lines: string[]): Map<number, string> {
  const kept = new Map<number, string>();
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? "";
    const introduction = introductionAt(lines, index);
    if (introduction > 0 && quoteFollows(lines, index + introduction)) index += introduction - 1;
    else if (!QUOTED.test(line)) kept.set(index, line.trimEnd());
  }
  return kept;
}

/** Where a history without `>` begins, with the rule above it; the number of lines if there is none. */
function unmarkedHistoryAt(lines: string[]): number {
  const start = lines.findIndex((line, index) => FORWARD.test(line) || startsUnmarkedHistory(lines, index));
  if (start < 0 || FORWARD.test(lines[start] ?? "")) return lines.length;
  return lines.findLastIndex((line, index) => index < start && line.trim() && !RULE.test(line)) + 1;
}

function startsUnmarkedHistory(lines: string[], index: number): boolean {
  if (headerBlockAt(lines, index)) return !quoteFollows(lines, paragraphEnd(lines, index));
  const end = index + introductionAt(lines, index);
  if (end === index || !isWrittenByClient(lines.slice(index, end).join(" ")) || quoteFollows(lines, end)) return false;
  return !quoteFollows(lines, paragraphEnd(lines, end));
}

function paragraphEnd(lines: string[], index: number): number {
  const length = lines.slice(index, index + 10).findIndex((line) => !line.trim() || QUOTED.test(line));
  return index + Math.max(length, 0);
}

function quoteFollows(lines: string[], index: number): boolean {
  return QUOTED.test(lines.slice(index, index + 5).find((line) => line.trim()) ?? "");
}
