import { parseHTML } from "linkedom";
import { FIRST_OWNER } from "../local/stack.ts";
import { type BenchDesk, openDesk } from "./support/desk.ts";
import type { Measurement } from "./support/measurement.ts";
import { inTurns, timed } from "./support/timing.ts";

const [FEW, MANY] = [1000, 100_000];
const ROUNDS = 15;
const HOME = `/cockpit/${FIRST_OWNER}/`;

/** Beside the menu's own: filters that match many runs, few and none, the oldest page, and one run. */
const DEEPER = [
  "runs?task=content-engine",
  "runs?state=failed",
  "runs?task=publisher&state=failed",
  "runs?state=missed",
  "runs?cursor=100",
  "runs/run-500",
  "audit?subject=run-500",
  "costs?days=365",
  "switches/resume",
];

/** Each run has a step, a charge and an audit entry. One in 20 fails, so that both desks fill every page. */
const HISTORY = [
  `insert into runs (owner_id, id, task, trigger, state, summary, at, not_before, started_at, ended_at, cost)
   select owner, 'run-' || i, iif(i % 3, 'publisher', 'content-engine'), 'schedule',
     iif(i % 20 = 0, 'failed', iif(i % 3, 'idle', 'done')), 'A sample run.', at, at, at, at + 900, 1000 from history`,
  `insert into steps (owner_id, run_id, kind, name, result, at, ms, key)
   select owner, 'run-' || i, 'model', 'sample', 'end_turn', at, 900, 'none' from history`,
  `insert into charges (owner_id, id, run_id, task, model, day, reserved, settled, created_at)
   select owner, 'charge-' || i, 'run-' || i, 'content-engine', 'sample', date(at / 1000, 'unixepoch'), 2000, 1000, at from history`,
  `insert into audit (owner_id, at, actor, action, subject, result)
   select owner, at, 'system', 'run_end', 'run-' || i, 'DONE' from history`,
];

async function addHistory({ sql }: BenchDesk, runs: number): Promise<void> {
  const history = `with recursive n(i) as (select 1 union all select i + 1 from n where i < ?1),
    history as (select i, ?2 as owner, ?3 - (?1 - i) * 300000 as at from n)`;
  for (const insert of HISTORY) await sql(`${history} ${insert}`, runs, FIRST_OWNER, Date.now());
}

async function load({ stack }: BenchDesk, page: string): Promise<string> {
  const response = await fetch(stack.url + HOME + page);
  const html = await response.text();
  if (!response.ok) throw new Error(`${page} answered ${response.status}: ${html}`);
  return html;
}

async function menuOf(desk: BenchDesk): Promise<string[]> {
  const { document } = parseHTML(await load(desk, "today"));
  return [...document.querySelectorAll("#menu a")].map((link) => link.getAttribute("href").slice(HOME.length));
}

/** Each cockpit page on two desks that differ only in the length of their history. */
export async function measure(): Promise<Measurement[]> {
  await using small = await openDesk();
  await using large = await openDesk();
  await addHistory(small, FEW);
  await addHistory(large, MANY);
  const measurements: Measurement[] = [];
  for (const page of [...(await menuOf(small)), ...DEEPER]) {
    const { few, many } = await inTurns(ROUNDS, {
      few: () => timed(() => load(small, page)),
      many: () => timed(() => load(large, page)),
    });
    const baseline = { what: "1,000 runs", value: few };
    measurements.push({ what: `Page \`${page}\`, 100,000 runs`, ours: many, unit: "ms", baseline, atMost: 1.5 });
  }
  return measurements;
}
