import { and, eq, not } from "drizzle-orm";
import { switches } from "../../d1/schema/desk.ts";
import { among } from "../../d1/store.ts";
import { actorName } from "./actor.ts";
import { type Context, onlyIf, type Precondition, type Unconditional } from "./context.ts";
import { type Refusal, refusal } from "./refusal.ts";

export const KILL_SWITCH = "global";
/** Goes off by itself when the model's provider refuses for good. */
export const MODEL_SWITCH = "model";

export interface Switch {
  name: string;
  summary: string;
}

declare module "./parts.ts" {
  interface Parts {
    switches: Switch;
  }
}

// A switch without a row is on.
const anyOff = (names: string[]) => and(among(switches.name, names), eq(switches.enabled, false));

export function whileOn(ctx: Context, names: string[]): Precondition {
  return onlyIf(
    not(ctx.store.exists(switches, anyOff(names))),
    "SWITCHED_OFF",
    "A switch was turned off. See: nightdesk status",
  );
}

/** Why work that depends on these switches may not go on; undefined if it may. */
export async function switchRefusal(ctx: Context, names: string[]): Promise<Refusal | undefined> {
  const off = await ctx.store.one(switches, anyOff(names));
  return off && refusal("SWITCHED_OFF", `The ${off.name} switch is off: ${off.reason}`);
}

export function setSwitch(ctx: Context, name: string, enabled: boolean, reason: string): Unconditional {
  const set = { enabled, reason, changedBy: actorName(ctx.actor), changedAt: ctx.now() };
  return ctx.store.insert(switches, { name, ...set }, { key: [switches.name], set });
}
