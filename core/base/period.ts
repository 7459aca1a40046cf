import { z } from "zod";
import { addDays } from "./time.ts";

const A_DAY = "use a day such as 2027-01-31";

/** The input of what sums up some days. */
export const aPeriod = z.object({
  days: z.int().min(1).max(366).default(30),
  until: z.iso
    .date({ error: A_DAY, abort: true })
    .startsWith("2", A_DAY)
    .optional()
    .describe("The last of those days. Default: the newest"),
});

/** In the output of what sums up some days. */
export const anEarlierDay = z.string().nullable().describe("The `until` of the days before these, if any has figures");

export interface Period {
  first: string;
  last: string;
  dates: string[];
  earlier: string | null;
}

/** The days that an input means, given the newest that can have figures and the oldest that has. */
export function periodOf({ days, until }: z.infer<typeof aPeriod>, newest: string, oldest?: string): Period {
  const last = until && until < newest ? until : newest;
  const first = addDays(last, 1 - days);
  const earlier = oldest && oldest < first ? addDays(first, -1) : null;
  return { first, last, earlier, dates: Array.from({ length: days }, (_, n) => addDays(first, n)) };
}
