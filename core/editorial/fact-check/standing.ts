import type { CheckedClaim, Quote } from "../../../d1/schema/editorial.ts";
import type { Article } from "../format/article-file.ts";
import { claimsOf } from "./claims.ts";

export const stands = ({ faults, overruledBy }: CheckedClaim): boolean =>
  faults.length === 0 || overruledBy !== undefined;

/** Whether every claim of this very wording has passed, or been let pass by a person. */
export function standsChecked(article: Article, checked: CheckedClaim[]): boolean {
  const standing = new Set(checked.filter(stands).map(({ key }) => key));
  return claimsOf(article).every(({ key }) => standing.has(key));
}

/** A quote as a reader, a translator and the closing check get it: with the rest of its sentences. */
export const passageOf = ({ before, quote, after }: Quote): string => before + quote + after;
