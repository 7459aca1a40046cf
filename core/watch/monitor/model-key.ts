import { and, eq } from "drizzle-orm";
import { switches } from "../../../d1/schema/desk.ts";
import { actorName, SYSTEM } from "../../base/actor.ts";
import { audited } from "../../base/audit.ts";
import { onlyIf } from "../../base/context.ts";
import { MODEL_SWITCH } from "../../base/switches.ts";
import { endTrouble, hasTrouble } from "../../governance/troubles/troubles.ts";
import { keyWorks } from "../../model/client.ts";
import { KEY_REFUSED } from "../../model/failures.ts";
import { turnOn } from "../../runs/operations/switches.ts";
import { type Check } from "../watcher.ts";

const OFF_BY_ITSELF = and(
  eq(switches.name, MODEL_SWITCH),
  eq(switches.enabled, false),
  eq(switches.changedBy, actorName(SYSTEM)),
);

/** Ends the model's pause once a refused key works again. A switch that a person has turned off stays off. */
export const checkModelKey: Check = {
  hasWork: (ctx) => [hasTrouble(ctx, KEY_REFUSED)],
  async look(ctx) {
    if (!(await keyWorks(ctx.ports))) return undefined;
    await ctx.commit(
      onlyIf(ctx.store.exists(switches, OFF_BY_ITSELF), "CHANGED", "A person has moved the switch."),
      await turnOn(ctx, MODEL_SWITCH, "Anthropic accepts the key again."),
      audited(ctx, "switch_on", MODEL_SWITCH),
    );
    return endTrouble(ctx, KEY_REFUSED);
  },
};
