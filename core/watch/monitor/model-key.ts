import { and, eq } from "drizzle-orm";
import { switches } from "../../../d1/schema/desk.ts";
import { actorName, SYSTEM } from "../../desk/actor.ts";
import { audited } from "../../desk/audit.ts";
import { onlyIf } from "../../desk/desk.ts";
import { MODEL_SWITCH } from "../../desk/switches.ts";
import { clearIncident } from "../../governance/approvals/escalations.ts";
import { keyWorks } from "../../model/client.ts";
import { KEY_REFUSED, MODEL_PAUSED } from "../../model/failures.ts";
import { turnOn } from "../../runs/operations/switches.ts";
import { anyKnown, type Check, clearFault } from "../faults.ts";

const OFF_BY_ITSELF = and(
  eq(switches.name, MODEL_SWITCH),
  eq(switches.enabled, false),
  eq(switches.changedBy, actorName(SYSTEM)),
);

/** Ends the model's pause once a refused key works again. A switch that a person has turned off stays off. */
export const checkModelKey: Check = {
  signs: (desk) => [anyKnown(desk, KEY_REFUSED)],
  async look(desk, known) {
    if (!(await keyWorks(desk.ports))) return undefined;
    await desk.commit(
      onlyIf(desk.store.exists(switches, OFF_BY_ITSELF), "CHANGED", "A person has moved the switch."),
      await turnOn(desk, MODEL_SWITCH, "Anthropic accepts the key again."),
      audited(desk, "switch_on", MODEL_SWITCH),
    );
    return [clearFault(desk, known, KEY_REFUSED), clearIncident(desk, MODEL_PAUSED)];
  },
};
