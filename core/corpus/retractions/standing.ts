import type { Source } from "../../../d1/schema/corpus.ts";
import type { Context, Write } from "../../base/context.ts";
import { queueRun } from "../../runs/queue-run.ts";

export const RETRACTION_WATCH = "retraction-watch";

/** What is known about a DOI's retraction. */
export type Standing = Pick<Source, "retraction" | "retractionNote" | "retractionCheckedAt" | "retractionDueAt">;

/** The standing of a source that has just got this DOI: retracted if another with the DOI is, otherwise due for a check. */
export function standingOf(doi: string | null, others: (Standing & Pick<Source, "doi">)[], now: Date): Standing {
  const retracted = others.find((other) => other.doi === doi && other.retraction === "retracted");
  return {
    retraction: retracted?.retraction ?? (doi ? "unchecked" : null),
    retractionNote: retracted?.retractionNote ?? null,
    retractionCheckedAt: retracted?.retractionCheckedAt ?? null,
    retractionDueAt: doi && !retracted ? now : null,
  };
}

/** Has the watch look at the DOIs that are due, without waiting for the night. */
export function checkSoon(ctx: Context, event: string): Write {
  return queueRun(ctx, RETRACTION_WATCH, event);
}
