import { and, desc, eq, gt, gte, isNotNull } from "drizzle-orm";
import { outbox } from "../../../d1/schema/outbox.ts";
import { among } from "../../../d1/store.ts";
import { currentTroubles, endTrouble, hasTrouble, reportTrouble } from "../../governance/troubles/troubles.ts";
import { providerTrouble } from "../../governance/troubles/undelivered.ts";
import { type Check } from "../watcher.ts";

/** An effect has been attempted this often after 7 minutes. */
const ATTEMPTS = 4;

const RETRYING = and(
  isNotNull(outbox.dueAt),
  gte(outbox.attempts, ATTEMPTS),
  among(outbox.state, ["pending", "unknown"]),
);

/** One trouble for each service that keeps refusing or not answering. It lasts until an effect of that kind goes through. */
export const checkEffects: Check = {
  hasWork: (ctx) => [ctx.store.exists(outbox, RETRYING), hasTrouble(ctx, providerTrouble())],
  async look(ctx) {
    const known = await currentTroubles(ctx, providerTrouble().kind);
    const fields = { kind: outbox.kind };
    const retrying = await ctx.store.pick(outbox, fields, { where: RETRYING, groupBy: [outbox.kind] });
    const watched = ctx.parts("effects").filter(({ alert, reportedByTask }) => !alert && !reportedByTask);
    return Promise.all(
      watched.map(async ({ kind }) => {
        if (retrying.some((row) => row.kind === kind))
          return reportTrouble(ctx, {
            ...providerTrouble(kind),
            lasting: true,
            quotable: true,
            title: `The ${kind} provider keeps failing`,
            detail: `It has failed ${ATTEMPTS} attempts in a row. What waits is tried again for about two hours.`,
            cure: "The cockpit's Outbox has the provider's answer. Check its status page, and your account's limits.",
          });
        const since = known.find(({ subject }) => subject === kind)?.since;
        const wentThrough =
          since && and(eq(outbox.state, "done"), eq(outbox.kind, kind), gt(outbox.attemptedAt, since));
        return (
          wentThrough &&
          (await ctx.store.one(outbox, wentThrough, desc(outbox.seq))) &&
          endTrouble(ctx, providerTrouble(kind))
        );
      }),
    );
  },
};
