import { approve, type ResultOf } from "../cli/client.ts";
import { projectFiles } from "../cli/project.ts";
import { MINUTE } from "../core/base/time.ts";
import type { listApprovals } from "../core/governance/approvals/operations.ts";
import { FIRST_OWNER } from "../local/stack.ts";
import { LIMITS, usageDuring } from "../local/usage.ts";
import { type BenchDesk, comeToRest, openBenchDesk, ROOT } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { inTurns, timed } from "./support/timing.ts";

/** 06:50 in Zurich, on a Tuesday. The ticks go up to 08:00, when the watchers and the news run are all due. */
const START = new Date("2027-02-02T05:50:00Z");
const MINUTES = [10, 25, 40, 55, 70];

interface Ticks {
  next(this: void): Promise<number>;
  most: Record<"queries" | "statements" | "subrequests", number>;
}

async function addOwners({ token, person }: BenchDesk, owners: number): Promise<void> {
  const documents = await projectFiles(ROOT);
  const added = Array.from({ length: owners - 1 }, (_, n) => `sample-${n}`);
  for (const id of added) {
    await token.call("owner_add", { id, documents });
    const { items } = await token.at(id).call<ResultOf<typeof listApprovals>>("approval_list");
    for (const start of items) await approve(person.at(id), start.id);
  }
  for (const id of [FIRST_OWNER, ...added]) await token.at(id).call("switch_off", { name: "publisher" });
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
  const most = { queries: 0, statements: 0, subrequests: 0 };
  async function next(): Promise<number> {
    const minute = minutes.next().value ?? 0;
    // The tick before takes the jump of the clock, and has the watchdog ring.
    await tickAt(desk, minute - 1);
    let ms = 0;
    const invocations = await usageDuring(stack.runtime.fetch, async () => {
      ms = await timed(() => tickAt(desk, minute));
    });
    for (const count of ["queries", "statements", "subrequests"] as const)
      most[count] = Math.max(most[count], ...invocations.map((usage) => usage[count]));
    return ms;
  }
  return { next, most };
}

/** Owners whose 08:00 news run did not start within that minute. */
async function late({ sql }: BenchDesk): Promise<number> {
  const started = "select owner_id from runs where task = 'content-engine' and started_at < at + 60000";
  return (await sql(`select 1 from owners where owner_id not in (${started})`)).length;
}

/** Ticks on a deployment with 100 owners and on one with 10, each with the shipped playbooks. */
export async function measure(): Promise<Measurement[]> {
  await using small = await openBenchDesk({ at: START });
  await using large = await openBenchDesk({ at: START });
  await Promise.all([addOwners(small, 10), addOwners(large, 100)]);
  const [few, many] = [ticksOf(small), ticksOf(large)];
  const time = await inTurns(MINUTES.length, { few: few.next, many: many.next });
  const what = "A tick with 100 owners";
  const busiest = `${what}: its busiest invocation`;
  return [
    { what, ours: time.many, unit: "ms", baseline: { what: "10 owners", value: time.few }, atMost: 10 },
    { what: busiest, ours: many.most.queries, unit: "queries", atMost: LIMITS.queries },
    {
      what: `${busiest}, a batch counted as its parts`,
      ours: many.most.statements,
      unit: "queries",
      atMost: LIMITS.queries,
    },
    { what: busiest, ours: many.most.subrequests, unit: "subrequests", atMost: LIMITS.subrequests },
    { what: `${what}: late for the news run`, ours: await late(large), unit: "owners", atMost: 0 },
  ];
}
