import { expect, test } from "vitest";
import { growthBetween, MONTH, READS_MORE, survey } from "../bench/history/survey.ts";
import { takeWorkerd } from "./support/warm/workerd.ts";

async function surveyOf(days: number) {
  const workerd = await takeWorkerd();
  return survey(days, 2, { runtime: workerd.start }).finally(() => workerd.release());
}

test("no tick, page, listing or idle task reads more rows because the history is longer", async () => {
  const [short, long] = [await surveyOf(MONTH), await surveyOf(4 * MONTH)];
  const growths = ["pages", "listings", "day"].flatMap((things) => growthBetween(short[things], long[things]));
  // A run that takes longer is looked at more often, which reads a few rows. The smallest table grows by 186.
  const grown = growths.filter((one) => one.long > 1.2 * one.short + 50);

  expect(growths.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["tick", "watchdog", "today", "search?query=…", "runs/…", "run_list"]),
  );
  expect(grown.filter(({ name }) => !READS_MORE.includes(name))).toEqual([]);
  expect(grown.map(({ name }) => name).sort()).toEqual(READS_MORE);
});
