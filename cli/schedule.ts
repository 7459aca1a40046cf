import { after, DAY, localTime } from "../core/base/time.ts";
import { slotsBetween } from "../core/runs/slots.ts";
import { CommandError, printJson, table } from "./output.ts";
import { checkedTimetable } from "./project-folder.ts";

const MAX_DAYS = 800;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

/** A time without an offset is UTC, like the output. */
function timeOf(option: string, text: string): Date {
  const [, day = "", clock, offset] = ISO_TIME.exec(text) ?? [];
  const time = new Date(clock && !offset ? `${text}Z` : text);
  // `Date` takes 30 February for 2 March.
  if (!new Date(day).toJSON()?.startsWith(day) || Number.isNaN(time.getTime()))
    throw new CommandError(`--${option} ${text} is not an ISO time. Use 2027-03-28 or 2027-03-28T08:00:00Z.`);
  return time;
}

/** Prints every due time from `from` up to, but not including, `to`. */
export async function printSchedule(options: { from?: string; to?: string; json?: boolean }): Promise<void> {
  const from = options.from ? timeOf("from", options.from) : new Date();
  const to = options.to ? timeOf("to", options.to) : after(from, DAY);
  if (to < from || to > after(from, MAX_DAYS * DAY))
    throw new CommandError(`--to must be after --from, by at most ${MAX_DAYS} days.`);
  const { timeZone, tasks } = await checkedTimetable(process.cwd());
  const slots = tasks
    .flatMap(({ name, schedule }) =>
      slotsBetween(schedule, timeZone, after(from, -1), after(to, -1)).map((at) => ({ task: name, at })),
    )
    .sort((a, b) => a.at.getTime() - b.at.getTime());
  if (options.json) for (const slot of slots) printJson(slot);
  else
    console.log(
      table(
        slots.map(({ task, at }) => ({
          local: Object.values(localTime(at, timeZone)).join(" "),
          utc: at.toISOString(),
          task,
        })),
      ) || "Nothing is due.",
    );
}
