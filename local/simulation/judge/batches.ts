import { HOUR } from "../../../core/base/time.ts";
import type { Rule } from "./rule.ts";

/** Time for a batch that has ended to be found, fetched and deleted, despite faults. */
const TIDYING_MS = 6 * HOUR;

/** A run may put a question into another batch only when the first was cancelled or has ended. */
const sentOnce: Rule = function* ({ batches }) {
  for (const [n, { run, questions, kept }] of batches.entries()) {
    const at = kept.createdAt;
    const isTwin = (earlier: (typeof batches)[number]) =>
      earlier.run === run &&
      earlier.questions.some((question) => questions.includes(question)) &&
      (earlier.kept.cancelledAt ?? earlier.kept.endedAt ?? Number.POSITIVE_INFINITY) > at;
    if (batches.slice(0, n).some(isTwin))
      yield { code: "BATCH_TWICE", at, message: `${run} sent a question that its open batch held already.` };
  }
};

const deleted: Rule = function* ({ batches }, _settings, end) {
  for (const { run, kept } of batches)
    if (!kept.deleted && kept.endedAt !== undefined && kept.endedAt < end - TIDYING_MS)
      yield {
        code: "BATCH_LEFT",
        at: kept.endedAt,
        message: `A batch of ${run} has ended, and is still at Anthropic.`,
      };
};

export const batchRules: Rule[] = [sentOnce, deleted];
