import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { projectFiles } from "../cli/project.ts";
import { simulateProject } from "../cli/simulated-project.ts";
import { SETTINGS_PATH } from "../core/base/settings/settings.ts";
import { DAY } from "../core/base/time.ts";
import type { Patch } from "../local/simulation/bundle.ts";
import { SAFEGUARDS, type Trial } from "./safeguards-list.ts";

// Shows that the simulation's judge can fail: it must object without each safeguard, and not with it.
// Usage: node scripts/safeguards.ts [NAME...]
//        node scripts/safeguards.ts --todays     only the one whose turn it is today, and only without it

const A_MONDAY = "2027-03-22";

async function violationsIn({ days, settings, ...scenario }: Trial, patches: Patch[]): Promise<string[]> {
  const files = (await projectFiles(join(import.meta.dirname, ".."))).map(({ path, body }) => ({
    path,
    body: path === SETTINGS_PATH ? stringify({ ...parse(body), ...settings }) : body,
  }));
  await using simulation = await simulateProject(files, { twoOwners: false, ...scenario, from: A_MONDAY, patches });
  for (let day = 0; day < days; day++) await simulation.liveDay();
  return (await simulation.verdict()).map(({ code }) => code);
}

const { values, positionals } = parseArgs({ options: { todays: { type: "boolean" } }, allowPositionals: true });
const todays = SAFEGUARDS[Math.floor(Date.now() / DAY) % SAFEGUARDS.length]?.name ?? "";
const names = values.todays ? [todays] : positionals;
const unknown = names.find((name) => !SAFEGUARDS.some((one) => one.name === name));
if (unknown) throw new Error(`There is no safeguard ${unknown}. Use: ${SAFEGUARDS.map(({ name }) => name).join(", ")}`);

const controls = new Map<Trial, string[]>();
for (const { name, code, trial, patches } of SAFEGUARDS) {
  if (names.length > 0 && !names.includes(name)) continue;
  const objections = (await violationsIn(trial, patches)).filter((one) => one === code).length;
  if (!values.todays && !controls.has(trial)) controls.set(trial, await violationsIn(trial, []));
  const withIt = controls.get(trial);
  const shown = objections > 0 && !withIt?.length;
  if (!shown) process.exitCode = 1;
  const control = withIt ? `, ${withIt.join(", ") || "none"} with it` : "";
  console.log(`${shown ? "ok" : "FAILED"} ${name}: ${objections} ${code} without it${control}`);
}
