import { Cron } from "croner";

/** Whether this is a five-field cron expression that ever comes due. */
export function isSchedule(expression: string): boolean {
  try {
    return /^\S+( +\S+){4}$/.test(expression.trim()) && new Cron(expression).nextRun(new Date(0)) !== null;
  } catch {
    return false;
  }
}

const MAX_REMEMBERED = 1000;
/** Working out a slot is slow, and every tick asks again for every task and owner. */
const remembered = new Map<string, { from: Date; slot: Date }>();

/** The first due time after `from`. One that the spring change skips comes just after it; one that the autumn change doubles comes once. */
export function nextSlot(schedule: string, timeZone: string, from: Date): Date | undefined {
  const key = `${timeZone} ${schedule}`;
  const known = remembered.get(key);
  if (known && known.from <= from && from < known.slot) return known.slot;
  const slot = new Cron(schedule, { timezone: timeZone }).nextRun(from) ?? undefined;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  if (slot) remembered.set(key, { from, slot });
  return slot;
}

/** The due times after `from`, without end. */
export function* slotsAfter(schedule: string, timeZone: string, from: Date): Generator<Date, undefined> {
  for (let slot = nextSlot(schedule, timeZone, from); slot; slot = nextSlot(schedule, timeZone, slot)) yield slot;
}

/** The due times in `(from, to]`. */
export function slotsBetween(schedule: string, timeZone: string, from: Date, to: Date): Date[] {
  const slots: Date[] = [];
  for (const slot of slotsAfter(schedule, timeZone, from)) {
    if (slot > to) break;
    slots.push(slot);
  }
  return slots;
}
