import { z } from "zod";
import { addDays } from "./time.ts";

const A_DAY = "use a day such as 2027-01-31";

/** The input of what sums up some days. */
export const aPeriod = z.object({
  days: z.int().min(1).max(366).default(30),
  until: z.iso.date(A_DAY).startsWith("2", A_DAY).optional().describe("The last of those days. Default: the newest"),
});

export interface Period {
  first: string;
  last: string;
  dates: string[];
}

/** The days that an input means, which end no later than the newest that there is. */
export function periodOf({ days, until }: z.infer<typeof aPeriod>, newest: string): Period {
  const last = until && until < newest ? until : newest;
  const first = addDays(last, 1 - days);
  return { first, last, dates: Array.from({ length: days }, (_, n) => addDays(first, n)) };
}
