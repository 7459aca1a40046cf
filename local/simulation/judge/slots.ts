import { DAY, HOUR, MINUTE } from "../../../core/base/time.ts";
import { slotsBetween } from "../../../core/runs/slots.ts";
import type { Ledger, ShownRun } from "../ledger.ts";
import type { Rule } from "./rule.ts";

/** A later slot that runs within this time does the work of one that did not. */
const MADE_UP_MS = HOUR;
/** The last slots may still be waiting for their tick, or for their report. */
const GRACE_MS = 2 * HOUR;

/** A slot that finds the day's count reached has looked, and says so: that day's work is done. */
function hasRun(run: ShownRun | undefined): boolean {
  return run !== undefined && (!["skipped", "missed"].includes(run.state) || run.code === "DAILY_LIMIT");
}

/** What the title of an incident says about each cause that it tells without naming the task. Some concern `only` one. */
const TOLD_AS: { code: string; words: RegExp; lastsMs: number; only?: string }[] = [
  { code: "DAY_CAP", words: /hard cap/, lastsMs: DAY },
  { code: "MONTH_CAP", words: /month's cap/, lastsMs: 31 * DAY },
  { code: "SWITCHED_OFF", words: /is paused/, lastsMs: 2 * DAY },
  // The simulated operator leaves that switch off.
  { code: "SWITCHED_OFF", words: /Outreach has paused itself/, lastsMs: Infinity, only: "outreach-sender" },
  { code: "SMTP_UNTESTED", words: /waits for SMTP/, lastsMs: 31 * DAY },
];

function wasReported({ incidents }: Ledger, task: string, slot: number, run: ShownRun | undefined): boolean {
  const ways = TOLD_AS.filter(({ code, only = task }) => code === run?.code && only === task);
  const namedMs = ways[0]?.lastsMs ?? DAY;
  const tells = (title: string, age: number) =>
    (title.includes(task) && age <= namedMs) || ways.some(({ words, lastsMs }) => words.test(title) && age <= lastsMs);
  return incidents.values().some(({ at, title }) => at <= slot + GRACE_MS && tells(title, slot - at));
}

/** Each slot runs, or is made up for soon, or falls in the operator's own pause, or is reported. */
export const slotsRun: Rule = function* (ledger, { timeZone }, end) {
  const slotRuns = [...ledger.runs.values()].filter(({ trigger }) => trigger === "schedule");
  const byTask = Map.groupBy(slotRuns, ({ task }) => task);
  for (const { task, schedule, since } of ledger.schedules) {
    const runs = new Map(byTask.get(task)?.map((run) => [run.at, run]));
    const ran = (slot: number) => hasRun(runs.get(slot));
    const slots = slotsBetween(schedule, timeZone, new Date(since), new Date(end)).map(Number);
    const silent = slots.find(
      (slot) =>
        slot <= end - GRACE_MS &&
        !ran(slot) &&
        !slots.some((later) => later > slot && later <= slot + MADE_UP_MS && ran(later)) &&
        // A slot that the tick was late for can still meet the switch.
        !ledger.pauses.some(({ from, to }) => slot >= from - MADE_UP_MS && slot <= to + MINUTE) &&
        !wasReported(ledger, task, slot, runs.get(slot)),
    );
    if (silent === undefined) continue;
    const why = runs.get(silent)?.code ?? "it has no run";
    yield { code: "SLOT_SILENT", at: silent, message: `A slot of ${task} neither ran nor was reported: ${why}.` };
  }
};
