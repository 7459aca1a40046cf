import { anyTrouble, pulseOf } from "../../../d1/deployment.ts";
import type { Ports } from "../../base/ports.ts";
import { UNREADABLE } from "../../governance/documents/documents.ts";
import { ticksHaveStopped } from "../../governance/owners.ts";
import { TICK_ERROR } from "../../work/tick-trouble.ts";

interface Health {
  ok: boolean;
  /** A part of the tick throws, or a stored document cannot be read. */
  broken: boolean;
  lastTickAt: Date | null;
  lastAlarmAt: Date | null;
}

/** For anybody, so it says nothing about an owner. A database that does not answer throws. */
export async function healthOf(ports: Ports): Promise<Health> {
  const [pulse, broken] = await Promise.all([pulseOf(ports.db), anyTrouble(ports.db, [TICK_ERROR, UNREADABLE])]);
  const { lastTickAt = null, lastAlarmAt = null } = pulse ?? {};
  return { ok: !broken && !(pulse && ticksHaveStopped(pulse, ports.now())), broken, lastTickAt, lastAlarmAt };
}
