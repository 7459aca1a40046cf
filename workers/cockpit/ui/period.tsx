import type { FC } from "hono/jsx";
import type { Visit } from "../section.ts";
import { numberIn, textIn } from "../visit.ts";
import { Pager, Tabs } from "./lists.tsx";

/** A page sums up no more than this, so that it reads no more as the years go by. */
const MOST_DAYS = 30;

/** The period that the address's query chooses. */
export function periodIn(c: Visit): { days: number; until: string | undefined } {
  return { days: Math.min(numberIn(c, "days") ?? MOST_DAYS, MOST_DAYS), until: textIn(c, "until") };
}

/** Names the days that are shown, and leads to fewer and to earlier ones. */
export const PeriodChoice: FC<{ dates: string[]; earlier: string | null }> = ({ dates, earlier }) => (
  <>
    <h2>
      {dates[0]} to {dates.at(-1)}
    </h2>
    <Tabs name="days" options={{ 7: "7 days", 30: "30 days" }} current={String(dates.length)} />
    <Pager name="until" next={earlier} more="Earlier" />
  </>
);
