/** One reason why a guard refuses an article. Lines count from 1. */
export interface Finding {
  guard: string;
  code: string;
  line: number;
  message: string;
}

/** A maker of findings in the name of one guard. */
export function findingsOf(guard: string): (code: string, line: number, message: string) => Finding {
  return (code, line, message) => ({ guard, code, line, message });
}

/** Findings in reading order. */
export function byLine<Found extends { line: number }>(findings: Found[]): Found[] {
  return findings.toSorted((a, b) => a.line - b.line);
}

/** The start of a text on one line, in quotes, for a message. */
export function excerpt(text: string): string {
  const flat = text.trim().replace(/\s+/g, " ");
  return `"${flat.length > 80 ? `${flat.slice(0, 80)}…` : flat}"`;
}
