import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Context } from "../../base/context.ts";
import { checked, faultsRefusal } from "../../base/input-faults.ts";
import { operation } from "../../base/operation.ts";
import { type Fault, type Refusal, refusal, refused } from "../../base/refusal.ts";
import { SETTINGS_PATH, settingsSchemaOf } from "../../base/settings/settings.ts";
import { jsonSchemaOf, said } from "../../base/shapes.ts";
import { parseYaml } from "../../base/yaml-document.ts";
import { isEditable, withYamlChanges, type YamlChange } from "../../base/yaml-edit.ts";
import { currentDocument } from "./documents.ts";
import { saveDocuments, savedInWords } from "./save.ts";

export type SettingSchema = z.core.JSONSchema.BaseSchema;

const NOTE_CHARACTERS = 200;
const schemas = new WeakMap<object, SettingSchema>();

/** The settings of the product and of its extensions, each with its help and its default. */
export function describedSettings({ ports: { areas } }: Context): SettingSchema {
  const schema = schemas.get(areas) ?? jsonSchemaOf(settingsSchemaOf(areas), "input");
  schemas.set(areas, schema);
  return schema;
}

export const settingsIn = (section: SettingSchema): [string, SettingSchema][] =>
  Object.entries(section.properties ?? {}) as [string, SettingSchema][];

const isSection = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The values as the file has them, and the default of each that it lacks. */
function withDefaults(schema: SettingSchema, written: unknown): unknown {
  if (!schema.properties) return written ?? schema.default ?? null;
  const section = isSection(written) ? written : {};
  return Object.fromEntries(settingsIn(schema).map(([name, inner]) => [name, withDefaults(inner, section[name])]));
}

/** A list, and values by name, are each one setting. */
function changesIn(schema: SettingSchema | undefined, given: unknown, path: string[] = []): YamlChange[] {
  if (!schema?.properties || !isSection(given)) return [[path, given]];
  const inner = new Map(settingsIn(schema));
  return Object.entries(given).flatMap(([name, value]) => changesIn(inner.get(name), value, [...path, name]));
}

const details = z.object({
  faults: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  problems: z.array(z.object({ message: z.string() })).optional(),
});

/** A refusal of the file, as one of the fields that it is about. */
function inFields(no: Refusal): Refusal {
  const { faults, problems } = details.safeParse(no.details).data ?? {};
  const named = (problems ?? []).map(({ message }) => /^([\w.]+): (.+)/s.exec(message));
  const all: Fault[] =
    faults ?? named.flatMap((match) => (match ? { field: match[1] ?? "", message: match[2] ?? "" } : []));
  if (all.length === 0 || all.length < named.length) return no;
  return faultsRefusal(all.map(({ field, message }) => ({ field: `settings.${field}`, message })));
}

export const changeSettings = operation({
  name: "settings_change",
  summary:
    "Change single settings. The rest of settings.yaml stays, with its comments. From a token, a looser one waits for approval.",
  callers: ["operator"],
  subject: () => SETTINGS_PATH,
  async overwrites(ctx) {
    const { data } = parseYaml((await currentDocument(ctx, SETTINGS_PATH))?.body ?? "");
    return { settings: withDefaults(describedSettings(ctx), data) };
  },
  input: z.object({
    settings: z
      .record(z.string(), z.json())
      .default({})
      .describe('As in {"money": {"month": 300}}. Null goes back to the default'),
  }),
  output: said,
  async run(ctx, { settings }) {
    const { body: before = "", version = 0 } = (await currentDocument(ctx, SETTINGS_PATH)) ?? {};
    const changes = changesIn(describedSettings(ctx), settings);
    const closed = changes.find(([path]) => !isEditable(before, path));
    if (closed)
      return refusal(
        "INVALID_DOCUMENT",
        `${closed[0].join(".")} cannot be set in ${SETTINGS_PATH} as it is written. Edit the file.`,
      );
    const body = withYamlChanges(before, changes);
    const { data } = parseYaml(body);
    if (isDeepStrictEqual(data, parseYaml(before).data)) return { message: "Nothing was changed." };
    const valid = checked(settingsSchemaOf(ctx.ports.areas), data ?? {});
    const note = `Changed ${changes.map(([path]) => path.join(".")).join(", ")}`.slice(0, NOTE_CHARACTERS);
    const items = refused(valid)
      ? valid
      : await saveDocuments(ctx, [{ path: SETTINGS_PATH, body, base: version }], note);
    return refused(items) ? inFields(items) : { message: savedInWords(items, "Saved") };
  },
});
