import { pulseOf } from "../../../d1/deployment.ts";
import type { Ports } from "../../base/ports.ts";
import { ticksHaveStopped } from "../../base/tick.ts";

/** For anybody, so it says nothing about an owner. A database that does not answer throws. */
export async function healthOf(
  ports: Ports,
): Promise<{ ok: boolean; lastTickAt: Date | null; lastAlarmAt: Date | null }> {
  const pulse = await pulseOf(ports.db);
  const { lastTickAt = null, lastAlarmAt = null } = pulse ?? {};
  return { ok: !pulse || !ticksHaveStopped(pulse, ports.now()), lastTickAt, lastAlarmAt };
}
