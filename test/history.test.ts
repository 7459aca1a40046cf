import { expect, onTestFinished, test } from "vitest";
import { deskWithHistory, growthBetween, READS_MORE, surveys } from "../bench/history/survey.ts";
import { MAX_COMPARED } from "../core/governance/lessons.ts";
import { takeWorkerd } from "./support/warm/workerd.ts";

async function open(days: number) {
  const workerd = await takeWorkerd();
  onTestFinished(() => workerd.release());
  return deskWithHistory(days, { runtime: workerd.start });
}

test("no page, listing, tick or idle task reads more rows with three years of history than with a month", async () => {
  const { short, long } = await surveys(2, open);
  const [pages, listings, day] = ["pages", "listings", "day"].map((things) =>
    growthBetween(short[things], long[things]),
  );

  expect([...long.pages.keys()].sort()).toEqual([...short.pages.keys()].sort());
  expect([...pages, ...listings, ...day].map(({ name }) => name)).toEqual(
    expect.arrayContaining(["tick", "watchdog", "today", "search?query=…", "runs/…", "run_list", "costs?until=…"]),
  );
  expect(pages.filter((one) => one.long > one.short)).toEqual([]);

  // A run that takes longer is looked at more often, which reads a few rows. The smallest table grows by over a thousand.
  // A prompt's lessons are chosen among a fixed number of the newest, which a month does not reach.
  const spare = ({ worst }) => 50 + (worst.includes('from "lessons"') ? MAX_COMPARED : 0);
  const grown = [
    ...listings.filter((one) => one.long > one.short),
    ...day.filter((one) => one.long > 1.2 * one.short + spare(one)),
  ];
  expect(grown.filter(({ name }) => !READS_MORE.includes(name))).toEqual([]);
  expect(grown.map(({ name }) => name).sort()).toEqual(READS_MORE);
});
