import { Chance } from "../chance.ts";
import type { Moment } from "../moment.ts";

// Locally the Worker and all its Durable Objects share one isolate, and with it this module.

export const present: Moment = { now: 0 };
export const struck: string[] = [];
const passes = new Map<string, number>();

export function moveTo({ now, faults, durations }: Moment): void {
  if (now !== present.now) passes.clear();
  Object.assign(present, { now, faults, durations });
}

/** Whether a fault strikes now. That depends on the seed, the time and how often this fault has had its chance at that time. */
export function strikes(fault: string, share: number): boolean {
  if (present.faults === undefined) return false;
  const pass = (passes.get(fault) ?? 0) + 1;
  passes.set(fault, pass);
  const hit = new Chance(present.faults, present.now, fault, pass).hits(share);
  if (hit) struck.push(fault);
  return hit;
}
