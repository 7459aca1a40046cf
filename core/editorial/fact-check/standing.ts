import type { CheckedClaim, Quote } from "../../../d1/schema/fact-check.ts";
import type { Article } from "../format/article-file.ts";
import { type Claim, claimsOf, isBeside } from "./claims.ts";
import { checkFigures, figuresPassed } from "./figures.ts";

export const stands = ({ faults, overruledBy }: CheckedClaim): boolean =>
  faults.length === 0 || overruledBy !== undefined;

/** Whether every claim of this very wording has passed, or been let pass by a person. */
export function standsChecked(article: Article, checked: CheckedClaim[]): boolean {
  const earlier = findingsOn(checked);
  return claimsOf(article).every((claim) => {
    const found = earlier(claim);
    if (found) return stands(found);
    // A check of the first two stored formats did not cover the keyword and the slug.
    const isUncovered = isBeside(claim) && checked.length > 0 && checked.every(({ kind }) => !kind);
    return isUncovered && checkFigures(claim, { passed: figuresPassed(checked, claim.language) }).faults.length === 0;
  });
}

/** Looks up what a check found on a claim. Those of the first two stored formats have other keys, so there the words count. */
export function findingsOn<Found extends CheckedClaim>(
  checked: Found[],
): (claim: Pick<Claim, "key" | "text">) => Found | undefined {
  const found = new Map(checked.map((claim) => [claim.kind ? claim.key : claim.text, claim]));
  return ({ key, text }) => found.get(key) ?? found.get(text);
}

/** A quote as a reader, a translator and the closing check get it: with the rest of its sentences. */
export const passageOf = ({ before, quote, after }: Quote): string => before + quote + after;
