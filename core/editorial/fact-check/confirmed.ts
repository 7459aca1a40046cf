import type { CheckedClaim } from "../../../d1/schema/fact-check.ts";
import { statedValues } from "../claims/numbers.ts";
import type { Article } from "../format/article-file.ts";
import { claimsOf, isBeside } from "./claims.ts";
import { checkFigures } from "./figures.ts";

/** All that an interview says, a sentence on each line, to be kept as its source. */
export function confirmedWording(article: Article): string {
  return claimsOf(article)
    .filter((claim) => !isBeside(claim))
    .map(({ text }) => text)
    .join("\n");
}

/** The check of an interview, which needs no model: a sentence stands if it is one that the person confirmed. */
export function checkConfirmed(article: Article, { id, wording }: { id: string; wording: string }): CheckedClaim[] {
  const confirmed = new Set(wording.split("\n"));
  const fault = { code: "NOT_CONFIRMED", message: `It is not in ${id}, the wording that the person confirmed.` };
  const passed = statedValues([{ text: wording, language: article.meta.language }]);
  return claimsOf(article).map((claim) => {
    const { key, kind, place, text, markers, sources, language } = claim;
    const checked = { key, kind, place, text, markers, quotes: [] };
    if (isBeside(claim)) return { ...checked, ...checkFigures(claim, { passed }) };
    const quotes = sources.map((source) => ({ source, language, page: null, before: "", quote: text, after: "" }));
    return confirmed.has(text) ? { ...checked, quotes, faults: [] } : { ...checked, faults: [fault] };
  });
}
