// What the command line asks of the engine itself. Loading this is slow, so its answers are `remembered`.

import { type Area, partsOf } from "../core/base/parts.ts";
import { messageOf } from "../core/base/refusal.ts";
import { SETTINGS_PATH, storedSettings } from "../core/base/settings/settings.ts";
import { jsonSchemaOf } from "../core/base/shapes.ts";
import { configFaults, type ProjectConfig } from "../core/extensions/config.ts";
import { documentSetRefusal } from "../core/governance/documents/check.ts";
import { tasksIn } from "../core/runs/tasks.ts";
import { CONFIG_FILE } from "../local/project-config.ts";
import { areas as shipped } from "../workers/areas.ts";
import type { Field, Listed } from "./catalogue.ts";
import { configError } from "./config.ts";
import { CommandError } from "./output.ts";
import type { ProjectFile } from "./project.ts";
import type { Timetable } from "./project-folder.ts";

async function extensionsOf(config: string): Promise<Area[]> {
  const loaded: { default?: Partial<ProjectConfig> } = await import(
    `data:text/javascript;base64,${Buffer.from(config).toString("base64")}`
  );
  const extensions = loaded.default?.extensions;
  if (!Array.isArray(extensions))
    throw new Error("It has to end with: export default defineConfig({ extensions: [] })");
  const faults = configFaults(shipped, extensions);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return extensions;
}

/** The shipped areas, and those of a compiled config. */
async function areasWith(config: string | undefined): Promise<Area[]> {
  if (config === undefined) return shipped;
  const extensions = await extensionsOf(config).catch((error: unknown) => {
    // Node would name the module by its address, which is all of its code.
    throw configError(messageOf(error).replace(/data:text\/javascript\S+/g, CONFIG_FILE));
  });
  return [...shipped, ...extensions];
}

export async function listOperations(config?: string): Promise<Listed[]> {
  return partsOf(await areasWith(config), "operations")
    .filter(({ callers }) => callers.includes("operator"))
    .map(({ name, summary, input }) => {
      const { properties = {}, required = [] } = jsonSchemaOf(input, "input");
      return { name, summary, fields: properties as Record<string, Field>, required };
    });
}

/** Checks the documents together, and gives the schedules that they set. */
export async function timetableOf(files: ProjectFile[], config?: string): Promise<Timetable> {
  const areas = await areasWith(config);
  const bodies = new Map(files.map(({ path, body }) => [path, body]));
  const broken = documentSetRefusal(areas, bodies);
  if (broken) throw new CommandError(broken.message, broken.code);
  return {
    timeZone: storedSettings("", bodies.get(SETTINGS_PATH) ?? "").timeZone,
    tasks: tasksIn(areas, files).flatMap(({ name, schedule }) => (schedule ? [{ name, schedule }] : [])),
  };
}
