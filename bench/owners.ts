import { MINUTE } from "../core/base/time.ts";
import { LIMITS, usageDuring } from "../local/usage.ts";
import { type BenchDesk, comeToRest, openBenchDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { inTurns, timed } from "./support/timing.ts";

/** 06:50 in Zurich, on a Tuesday. The ticks go up to 08:00, when the watchers and the news run are all due. */
const START = new Date("2027-02-02T05:50:00Z");
const MINUTES = [10, 25, 40, 55, 70];

const MOST_QUERIES = LIMITS.queries / 2;

interface Ticks {
  next(this: void): Promise<number>;
  most: Record<"queries" | "statements" | "subrequests" | "ms", number>;
}

/** Copies the first owner, with the shipped documents and its publisher switched off. */
async function addOwners({ token, sql }: BenchDesk, owners: number): Promise<void> {
  await token.call("switch_off", { name: "publisher" });
  await sql(`with recursive n(i) as (select 2 union all select i + 1 from n where i < ${owners})
    insert into owners (owner_id, pages_project, created_at, scheduled_until, due_at)
    select 'sample-' || i, 'sample-' || i, created_at, scheduled_until, due_at from n, owners`);
  const copied = {
    documents: "path, version, body, current, author, note, created_at",
    switches: "name, enabled, changed_by, reason",
  };
  for (const [table, columns] of Object.entries(copied))
    await sql(`insert into ${table} (owner_id, ${columns}) select copy, ${columns}
      from (select owner_id as copy from owners where owner_id like 'sample-%'), ${table}`);
}

/** Ticks, and waits until the work that this has started is done. */
async function tickAt(desk: BenchDesk, minute: number): Promise<void> {
  await desk.stack.control({ clockOffsetMs: START.getTime() + minute * MINUTE - Date.now() });
  await desk.stack.tick();
  await comeToRest(desk);
}

function ticksOf(desk: BenchDesk): Ticks {
  const { stack } = desk;
  const minutes = MINUTES.values();
  const most = { queries: 0, statements: 0, subrequests: 0, ms: 0 };
  async function next(): Promise<number> {
    const minute = minutes.next().value ?? 0;
    // The tick before takes the jump of the clock, and the watchdog's alarm.
    await tickAt(desk, minute - 1);
    let ms = 0;
    const invocations = await usageDuring(stack.runtime.fetch, async () => {
      ms = await timed(() => tickAt(desk, minute));
    });
    for (const count of ["queries", "statements", "subrequests"] as const)
      most[count] = Math.max(most[count], ...invocations.map((usage) => usage[count]));
    most.ms = Math.max(most.ms, ms);
    return ms;
  }
  return { next, most };
}

/** Owners whose 08:00 news run did not start within that minute. */
async function late({ sql }: BenchDesk): Promise<number> {
  const started = "select owner_id from runs where task = 'content-engine' and started_at < at + 60000";
  return (await sql(`select 1 from owners where owner_id not in (${started})`)).length;
}

/** Ticks on a deployment with 1,000 owners and on one with 100, each with the shipped playbooks. */
export async function measure(): Promise<Measurement[]> {
  await using small = await openBenchDesk({ at: START });
  await using large = await openBenchDesk({ at: START });
  await Promise.all([addOwners(small, 100), addOwners(large, 1000)]);
  const [few, many] = [ticksOf(small), ticksOf(large)];
  const time = await inTurns(MINUTES.length, { few: few.next, many: many.next });
  const what = "A tick with 1,000 owners";
  const busiest = `${what}: its busiest invocation`;
  return [
    { what, ours: time.many, unit: "ms", baseline: { what: "100 owners", value: time.few }, atMost: 11 },
    { what: `${what}: the slowest of ${MINUTES.length}`, ours: many.most.ms, unit: "ms", atMost: MINUTE },
    { what: busiest, ours: many.most.queries, unit: "queries", atMost: MOST_QUERIES },
    {
      what: `${busiest}, a batch counted as its parts`,
      ours: many.most.statements,
      unit: "queries",
      atMost: MOST_QUERIES,
    },
    { what: busiest, ours: many.most.subrequests, unit: "subrequests", atMost: LIMITS.subrequests },
    { what: `${what}: late for the news run`, ours: await late(large), unit: "owners", atMost: 0 },
  ];
}
