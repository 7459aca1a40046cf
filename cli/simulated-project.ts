import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { SETTINGS_PATH, type Settings, storedSettings } from "../core/base/settings/settings.ts";
import { scratchRoot } from "../local/scratch-root.ts";
import { type Scenario, type Simulation, startSimulation } from "../local/simulation/simulation.ts";
import { FIRST_OWNER } from "../local/stack.ts";
import { Client } from "./client.ts";
import { seed } from "./main-job.ts";
import type { ProjectFile } from "./project.ts";

interface SimulatedProject extends Simulation {
  [Symbol.asyncDispose](): Promise<void>;
  /** What the Worker logged. It logs only faults. */
  logged: string[];
}

const settingsTextIn = (files: ProjectFile[]) => files.find(({ path }) => path === SETTINGS_PATH)?.body ?? "";

export function settingsIn(files: ProjectFile[]): Settings {
  return storedSettings(FIRST_OWNER, settingsTextIn(files));
}

/** A simulation of these documents, in a temporary folder that goes when it is disposed of. */
export async function simulateProject(files: ProjectFile[], scenario: Scenario): Promise<SimulatedProject> {
  const dir = await mkdtemp(join(scratchRoot(), "nightdesk-simulation-"));
  const remove = () => rm(dir, { recursive: true, force: true, maxRetries: 5 });
  const logged: string[] = [];
  const simulation = await startSimulation({
    ...scenario,
    dir,
    settings: settingsTextIn(files),
    log: (line) => logged.push(line),
    async signIn({ url, fetch }, owner, settings) {
      const own = [{ path: SETTINGS_PATH, body: settings }, ...files.filter(({ path }) => path !== SETTINGS_PATH)];
      const person = new Client({ url, fetch, dir, owner, asPerson: true });
      await seed(new Client({ url, fetch, dir, owner }), person, own);
      return person;
    },
  }).catch(async (error: unknown) => {
    await remove();
    throw error;
  });
  return { ...simulation, logged, [Symbol.asyncDispose]: () => simulation.stack.close().finally(remove) };
}
