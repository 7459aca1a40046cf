import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { localTime, SECOND } from "../core/base/time.ts";
import { configIn } from "../local/project-config.ts";
import type { Figures } from "../local/simulation/figures.ts";
import type { Scenario, Simulation } from "../local/simulation/simulation.ts";
import { printJson, table } from "./output.ts";
import { checkedProject } from "./project.ts";
import { settingsIn, simulateProject } from "./simulated-project.ts";

interface SimulateOptions extends Omit<Scenario, "from" | "patches" | "twoOwners"> {
  days: number;
  from?: string;
  json?: boolean;
}

const NOTICE = `REHEARSAL: the world is made up and a stand-in answers for the model. Nothing leaves this machine and nothing is paid.
Costs are the stand-in's token counts at your prices. Claude's own will differ.`;

const INTERRUPTED = 130;
const LOGGED_LINES = 20;

const COLUMNS: [keyof Figures, string][] = [
  ["runs", "RUNS"],
  ["sandbox_starts", "SANDBOXES"],
  ["model_calls", "MODEL CALLS"],
  ["mails_sent", "MAILS"],
  ["articles_live", "ARTICLES"],
  ["faults_injected", "FAULTS"],
  ["cost", "COST"],
];

const padded = (cells: string[]) => cells.map((cell) => cell.padStart(12)).join("");
const line = (label: string, cells: string[]) => label.padEnd(10) + padded(cells);

/** The operator's decisions from this day on, and the items that they were about. */
function decisionCells({ decisionsByDay, itemsByDay }: Simulation, from: number): string {
  return padded([decisionsByDay, itemsByDay].map((days) => String(days.slice(from).reduce((sum, n) => sum + n, 0))));
}

function figuresLine(label: string, now: Figures, before?: Figures): string {
  return line(
    label,
    COLUMNS.map(([name]) => (now[name] - (before?.[name] ?? 0)).toFixed(name === "cost" ? 2 : 0)),
  );
}

/** Prints each day as it ends, and gives the totals. */
async function liveThrough(
  simulation: Simulation,
  days: number,
  currency: string,
  say: (line: string) => void,
): Promise<Figures> {
  const headings = COLUMNS.map(([name, heading]) => (name === "cost" ? `${heading} ${currency}` : heading));
  say(line("DAY", [...headings, "DECISIONS", "ITEMS"]));
  let total = await simulation.figures();
  for (let n = 0; n < days; n++) {
    const [day, before] = [await simulation.liveDay(), total];
    total = await simulation.figures();
    say(figuresLine(day, total, n === 0 ? undefined : before) + decisionCells(simulation, n));
  }
  say(figuresLine("Total", total) + decisionCells(simulation, 0));
  return total;
}

async function serveResult({ stack, clock }: Simulation): Promise<void> {
  console.log(`\nCockpit  ${stack.url}/cockpit\nSite     ${stack.siteUrl}\nMailbox  ${stack.url}/mailbox`);
  console.log("\nThe clock stands at the end of the last day. Press Enter to end, which deletes the result.");
  const entered = Promise.race([once(process.stdin.unref(), "data"), once(process.stdin, "end")]);
  while (!(await Promise.race([entered, sleep(SECOND)]))) await clock.rest();
}

async function present(simulation: Simulation, options: SimulateOptions & Scenario, currency: string): Promise<void> {
  const { days, from, seed, json } = options;
  const total = await liveThrough(simulation, days, currency, json ? console.error : console.log);
  const unbuilt = total.articles_live > 0 ? await simulation.buildSite() : [];
  const violations = [...(await simulation.verdict()), ...unbuilt];
  if (violations.length > 0) process.exitCode = 1;
  if (json)
    return printJson({
      ...total,
      decisions_by_day: simulation.decisionsByDay,
      items_by_day: simulation.itemsByDay,
      caps_used_by_day: simulation.capsUsedByDay,
      violations,
      days,
      from,
      seed,
      currency,
      rehearsal: true,
    });
  if (violations.length > 0) console.log(`\n${table(violations)}`);
  console.log(`\nViolations: ${violations.length || "none"}. To repeat this world: --from ${from} --seed ${seed}`);
  if (process.stdin.isTTY && process.stdout.isTTY) await serveResult(simulation);
}

/** Takes the signals over from Miniflare, which would exit before the sandboxes and the folder are gone. */
async function interruption(): Promise<void> {
  await Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process.removeAllListeners(signal), signal)));
  process.exitCode = INTERRUPTED;
}

/** Rehearses the folder's documents for some days, and gives the judge's verdict. */
export async function simulate(given: SimulateOptions): Promise<void> {
  const files = await checkedProject(process.cwd());
  const { timeZone, money } = settingsIn(files);
  const options = { ...given, from: given.from ?? localTime(new Date(), timeZone).day };
  console.error(`${NOTICE}\n`);
  await using simulation = await simulateProject(files, { ...options, projectConfig: configIn(process.cwd()) });
  await Promise.race([present(simulation, options, money.currency), interruption()]).catch((error: unknown) => {
    // Nothing else of the simulation outlasts this command.
    console.error(["The end of the Worker's log:", ...simulation.logged.slice(-LOGGED_LINES)].join("\n"));
    throw error;
  });
}
