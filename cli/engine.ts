// What the command line asks of the engine itself. Loading this is slow, so its answers are `remembered`.
import { partsOf } from "../core/base/parts.ts";
import { SETTINGS_PATH, storedSettings } from "../core/base/settings/settings.ts";
import { jsonSchemaOf } from "../core/base/shapes.ts";
import { documentSetRefusal } from "../core/governance/documents/check.ts";
import { tasksIn } from "../core/runs/tasks.ts";
import { areas } from "../workers/areas.ts";
import type { Field, Listed } from "./catalogue.ts";
import { CommandError } from "./output.ts";
import type { ProjectFile } from "./project.ts";
import type { Timetable } from "./project-folder.ts";

export function listOperations(): Listed[] {
  return partsOf(areas, "operations")
    .filter(({ callers }) => callers.includes("operator"))
    .map(({ name, summary, input }) => {
      const { properties = {}, required = [] } = jsonSchemaOf(input, "input");
      return { name, summary, fields: properties as Record<string, Field>, required };
    });
}

/** Checks the documents together, and gives the schedules that they set. */
export function timetableOf(files: ProjectFile[]): Timetable {
  const bodies = new Map(files.map(({ path, body }) => [path, body]));
  const broken = documentSetRefusal(areas, bodies);
  if (broken) throw new CommandError(broken.message, broken.code);
  return {
    timeZone: storedSettings("", bodies.get(SETTINGS_PATH) ?? "").timeZone,
    tasks: tasksIn(areas, files).flatMap(({ name, schedule }) => (schedule ? [{ name, schedule }] : [])),
  };
}
