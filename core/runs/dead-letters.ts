import type { Context } from "../base/context.ts";
import type { Wake } from "../base/ports.ts";
import { reportTrouble } from "../governance/troubles/troubles.ts";

export const DEAD_LETTER = "dead-letter";

/** A message that failed on every delivery becomes a trouble. Its work is not lost, since that is in a row. */
export function reportDeadLetter(ctx: Context, wake: Wake): Promise<unknown> {
  const target = wake.to === "task" ? `the task ${wake.task}` : wake.to === "outbox" ? "the outbox" : "waiting work";
  return ctx.commit(
    reportTrouble(ctx, {
      kind: DEAD_LETTER,
      subject: target,
      title: `A queue message for ${target} kept failing`,
      detail: `Its consumer failed on every delivery of ${JSON.stringify(wake)}. The work is still on record, and each tick wakes it again.`,
      cure: "Read the Worker's logs (wrangler tail) for the error.",
      lasting: true,
      weight: 4,
    }),
  );
}
