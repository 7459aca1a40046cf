import type { CheckedClaim } from "../../../d1/schema/editorial.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Ask } from "../../runs/playbooks/routine.ts";
import { CLOSING, NO_ANSWER } from "./answers.ts";
import { type Beside, besideClaim } from "./claims.ts";
import { evidenceIn } from "./closing.ts";
import { checkFigures, figuresPassed } from "./figures.ts";
import { judge } from "./judge.ts";
import { askOnEvidence } from "./questions.ts";

/** What code alone finds in words beside an article: figures that none of its checked claims has. */
export function besideFaults(beside: Beside, language: string, checked: CheckedClaim[]): CheckedClaim["faults"] {
  return checkFigures(besideClaim(beside, language), { passed: figuresPassed(checked, language) }).faults;
}

/** Checks words that were made after the fact check, such as an alt text, by its evidence. It takes one question. */
export async function checkBeside(
  ask: Ask,
  beside: Beside[],
  language: string,
  checked: CheckedClaim[],
): Promise<CheckedClaim[] | Refusal> {
  const claims = beside.map((one) => besideClaim(one, language));
  const evidence = evidenceIn(checked.filter(({ faults, markers }) => faults.length === 0 && markers.length > 0));
  const answers = await askOnEvidence(ask, evidence, claims);
  if (refused(answers)) return answers;
  const passed = figuresPassed(checked, language);
  return claims.map((claim, n) => judge(claim, new Map([[CLOSING, answers[n] ?? NO_ANSWER]]), { passed }));
}
