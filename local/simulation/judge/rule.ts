import type { Settings } from "../../../core/base/settings/settings.ts";
import { localTime } from "../../../core/base/time.ts";
import type { Ledger } from "../ledger.ts";

export interface Breach {
  code: string;
  at: number;
  message: string;
}

/** One part of the promise. `end` is when the simulation stopped. */
export type Rule = (ledger: Ledger, settings: Settings, end: number) => Iterable<Breach>;

/** The first entry of each group that takes the group's total over its cap. */
export function* overCap<Entry>(
  entries: Entry[],
  groupOf: (entry: Entry) => string,
  capOf: (entry: Entry) => number,
  amountOf: (entry: Entry) => number = () => 1,
): Generator<Entry> {
  for (const group of Map.groupBy(entries, groupOf).values()) {
    let total = 0;
    const first = group.find((entry) => {
      total += amountOf(entry);
      return total > capOf(entry);
    });
    if (first) yield first;
  }
}

export function dayOf({ at }: { at: number }, { timeZone }: Settings): string {
  return localTime(new Date(at), timeZone).day;
}
