import { and, eq, isNotNull } from "drizzle-orm";
import { type OutboxRow, outbox } from "../../../d1/schema/outbox.ts";
import { type Context, onlyIf } from "../../base/context.ts";
import { rowSweep } from "../../base/parts.ts";
import { reportTrouble, type Trouble, type TroubleKey } from "./troubles.ts";

/** The service behind a kind of effect keeps failing. */
export const providerTrouble = (effect?: string): TroubleKey => ({ kind: "provider", subject: effect });

const ENDINGS: Record<string, Pick<Trouble, "kind" | "title" | "cure" | "weight">> = {
  unknown: {
    kind: "unknown-outcome",
    weight: 4,
    title: "has an unknown outcome",
    cure: "It may have happened, so it is not repeated. Check with the service, then acknowledge this.",
  },
  expired: {
    kind: "undelivered",
    title: "expired unsent",
    cure: "It waited too long to be worth sending. Do it by hand if it still matters.",
  },
};
const FAILED = { kind: "undelivered", title: "failed", cure: "Mend the cause, then do it again if it still matters." };

function troubleOf(ctx: Context, row: OutboxRow): Trouble {
  const ending = ENDINGS[row.state] ?? FAILED;
  const words = { title: `Outbox: one ${row.kind} ${ending.title}`, detail: `${row.id}: ${row.reason}` };
  // A broken alert channel is one trouble, and an urgent one would only feed that channel again.
  return ctx.parts("effects").some(({ kind, alert }) => kind === row.kind && alert)
    ? { kind: "channel", subject: row.kind, urgent: false, cure: ending.cure, ...words }
    : { ...ending, subject: row.id, follows: [providerTrouble(row.kind)], ...words };
}

/** Every effect that did not end `done` reaches a person, unless its gate found it unwanted. */
export const undeliveredSweep = rowSweep(outbox, outbox.reportAt, (ctx, row) => {
  const untold = and(eq(outbox.id, row.id), isNotNull(outbox.reportAt));
  return ctx.commit(
    onlyIf(ctx.store.exists(outbox, untold), "TAKEN", "Another tick came first."),
    reportTrouble(ctx, troubleOf(ctx, row)),
    ctx.store.update(outbox, { reportAt: null }, untold),
  );
});
