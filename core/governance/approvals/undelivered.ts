import { eq, lte } from "drizzle-orm";
import { outbox } from "../../../d1/schema/outbox.ts";
import type { Sweep } from "../../base/parts.ts";
import { escalate } from "./escalations.ts";

const ENDINGS: Record<string, { title: string; cure: string }> = {
  unknown: {
    title: "has an unknown outcome",
    cure: "It may have happened, so it is not repeated. Check with the service.",
  },
  expired: {
    title: "expired unsent",
    cure: "It waited too long to be worth sending. Do it by hand if it still matters.",
  },
  failed: { title: "failed", cure: "Mend the cause, then do it again if it still matters." },
};

/** Every effect that did not end `done` reaches a person. */
export const undeliveredSweep: Sweep = {
  due: outbox.reportAt,
  async advance(ctx) {
    const rows = await ctx.store.all(outbox, { where: lte(outbox.reportAt, ctx.now()), limit: 50 });
    const isAlert = (kind: string) => ctx.parts("effects").some((effect) => effect.kind === kind && effect.alert);
    await ctx.commit(
      rows.map((row) => {
        const { title, cure } = ENDINGS[row.state] ?? { title: row.state, cure: "" };
        // A broken alert channel is one incident, and an urgent one would only feed that channel again.
        const scope = isAlert(row.kind)
          ? { subject: `channel:${row.kind}`, urgent: false }
          : { subject: `outbox:${row.id}`, occasion: row.id, follows: row.kind };
        return [
          escalate(ctx, {
            ...scope,
            title: `Outbox: one ${row.kind} ${title}`,
            cause: `${row.id}: ${row.reason}`,
            cure,
          }),
          ctx.store.update(outbox, { reportAt: null }, eq(outbox.id, row.id)),
        ];
      }),
    );
  },
};
