import type { CheckedClaim } from "../../../d1/schema/fact-check.ts";
import { type Beside, besideClaim } from "./claims.ts";
import { checkFigures, figuresPassed } from "./figures.ts";

/** What code alone finds in words beside an article: figures that none of its checked claims has. */
export function besideFaults(beside: Beside, language: string, checked: CheckedClaim[]): CheckedClaim["faults"] {
  return checkFigures(besideClaim(beside, language), { passed: figuresPassed(checked, language) }).faults;
}
