import type { Approval } from "../../d1/schema/governance.ts";
import { type Refusal, refusal } from "../base/refusal.ts";
import type { Evidence } from "./kind.ts";
import { changedFields, type Suggestion } from "./suggestion.ts";

type Made = Pick<Suggestion, "before" | "after" | "evidence">;

/** A suggestion of the same kind about the same subject, and what became of it. */
export type Earlier = Made & Pick<Approval, "state">;

/** Another passage of the same page is nothing new, and nor is the same passage on a page that has changed elsewhere. */
function repeats(one: Evidence, earlier: Evidence): boolean {
  if ("failure" in one) return "failure" in earlier && one.url === earlier.url && one.since === earlier.since;
  if ("failure" in earlier) return false;
  const samePage = one.source !== undefined && one.source === earlier.source;
  return samePage || one.quote.includes(earlier.quote) || earlier.quote.includes(one.quote);
}

/** A rejection holds for other words in the same fields too. What was approved and has been undone holds for the same words. */
function settles(earlier: Earlier, suggestion: Made): boolean {
  const shared = changedFields(suggestion).filter((field) => changedFields(earlier).includes(field));
  if (earlier.state === "rejected") return shared.length > 0;
  return earlier.state === "approved" && shared.some((field) => earlier.after[field] === suggestion.after[field]);
}

export const WAITS_ALREADY = refusal(
  "ALREADY_SUGGESTED",
  "A suggestion about this waits for a person already. Leave it.",
);

/** Why a playbook may not make this suggestion after those; undefined if it may. */
export function repeatRefusal(suggestion: Made, earlier: Earlier[]): Refusal | undefined {
  if (earlier.some(({ state }) => state === "open" || state === "parked")) return WAITS_ALREADY;
  const settled = earlier.filter((one) => settles(one, suggestion));
  const known = settled.flatMap(({ evidence }) => evidence);
  if (settled.length > 0 && suggestion.evidence.every((one) => known.some((old) => repeats(one, old))))
    return refusal("ALREADY_DECIDED", "A person has decided this before, and there is no new evidence. Leave it.");
}
