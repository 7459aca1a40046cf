import type { Context } from "../base/context.ts";
import type { Wake } from "../base/ports.ts";
import { today } from "../base/tallies.ts";
import { escalate } from "../governance/approvals/escalations.ts";

/** A message that failed on every delivery becomes an incident. Its work is not lost, since that is in a row. */
export function reportDeadLetter(ctx: Context, wake: Wake): Promise<unknown> {
  const target = wake.to === "task" ? `the task ${wake.task}` : "the outbox";
  return ctx.commit(
    escalate(ctx, {
      subject: `dead-letter:${target}`,
      occasion: today(ctx),
      title: `A queue message for ${target} kept failing`,
      cause: `Its consumer failed on every delivery of ${JSON.stringify(wake)}. The work is still on record, and each tick wakes it again.`,
      cure: "Read the Worker's logs (wrangler tail) for the error.",
    }),
  );
}
