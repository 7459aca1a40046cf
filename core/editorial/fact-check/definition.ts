import type { CheckedClaim } from "../../../d1/schema/fact-check.ts";
import { idOf } from "../../base/ids.ts";
import { oneLine } from "../../base/one-line.ts";
import type { Refusal } from "../../base/refusal.ts";
import { checkClaims, type Examiner } from "./check.ts";

/** Checks a proposed glossary entry as one claim. Its source must say it, and it may state no effect, safety or study figure. */
export function checkDefinition(
  examiner: Examiner,
  { term, text: definition, language, source }: { term: string; text: string; language: string; source: string },
): Promise<CheckedClaim[] | Refusal> {
  const text = oneLine(`${term}: ${definition}`);
  const key = idOf("k", language, "definition", text, source);
  return checkClaims(examiner, [
    { key, kind: "cited", defines: true, text, context: "", language, sources: [source], markers: [] },
  ]);
}
