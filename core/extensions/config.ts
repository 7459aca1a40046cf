import { type Area, partsOf } from "../base/parts.ts";
import { messageOf } from "../base/refusal.ts";
import { settingsSchema } from "../base/settings/settings.ts";
import { aName, jsonSchemaOf } from "../base/shapes.ts";
import { isSchedule } from "../runs/slots.ts";

/** What a project's nightdesk.config.ts exports by default. */
export interface ProjectConfig {
  extensions: Area[];
}

export function defineConfig(config: ProjectConfig): ProjectConfig {
  return config;
}

const OPERATION_NAME = /^[a-z][a-z\d]*(_[a-z\d]+)+$/;

function namesIn(areas: Area[]): Record<string, string[]> {
  const named = (kind: "extensions" | "operations" | "tasks" | "settings" | "switches") =>
    partsOf(areas, kind).map(({ name }) => name);
  return {
    extension: named("extensions"),
    operation: named("operations"),
    task: named("tasks"),
    effect: partsOf(areas, "effects").map(({ kind }) => kind),
    "section of the settings": [...Object.keys(settingsSchema.shape), ...named("settings")],
    switch: named("switches"),
  };
}

function thrownBy(work: () => unknown): string | undefined {
  try {
    work();
  } catch (error) {
    return messageOf(error);
  }
}

function faultsOf(area: Area): (string | false)[] {
  const { extensions = [], operations = [], tasks = [], effects = [], settings = [] } = area;
  return [
    extensions.length !== 1 && "Each of the extensions has to be made with extension({ … }).",
    ...[...extensions, ...tasks].map(
      ({ name }) =>
        !aName.safeParse(name).success && `${name}: use lower-case letters, digits and hyphens, at most 40.`,
    ),
    ...operations.flatMap(({ name, callers, reach, input, output }) => {
      const undescribed = thrownBy(() => [jsonSchemaOf(input.strict(), "input"), jsonSchemaOf(output, "output")]);
      return [
        !OPERATION_NAME.test(name) && `${name}: name an operation by a noun and a verb, such as ticket_add.`,
        callers.includes("agent") && !reach && `${name}: what the agent can call has to state its reach.`,
        undescribed !== undefined && `${name}: it needs a z.object as its input, and an output. ${undescribed}`,
      ];
    }),
    ...tasks.map(
      ({ name, schedule }) =>
        schedule !== undefined && !isSchedule(schedule) && `${name}: use five cron fields, such as "0 8 * * *".`,
    ),
    ...effects.map(({ kind, lifetimeMs }) => !(lifetimeMs > 0) && `${kind}: lifetimeMs has to be more than 0.`),
    ...settings.map(
      ({ name, schema }) =>
        !schema.safeParse(undefined).success && `${name}: give each setting a default, or make it optional.`,
    ),
  ];
}

/** What keeps these extensions from joining the shipped areas. The command line asks before it runs or deploys them. */
export function configFaults(shipped: Area[], extensions: Area[]): string[] {
  const clashes = Object.entries(namesIn([...shipped, ...extensions])).flatMap(([kind, names]) =>
    names.map((name, n) => names.indexOf(name) < n && `${name}: another ${kind} has this name. Rename it.`),
  );
  return [...extensions.flatMap(faultsOf), ...clashes].filter((fault) => fault !== false);
}
