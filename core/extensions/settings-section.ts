import { z } from "zod";
import type { Context } from "../base/context.ts";
import { checked } from "../base/input-faults.ts";
import { refused } from "../base/refusal.ts";
import { SETTINGS_PATH, type SettingsSection } from "../base/settings/settings.ts";

export interface OwnSettings<Values> extends SettingsSection {
  /** The owner's values, with the defaults. */
  of(ctx: Context): Values;
}

/** A section of settings.yaml. Each field needs a default or has to be optional, since an owner may leave the section out. */
export function settingsSection<Shape extends z.ZodRawShape>(
  name: string,
  shape: Shape,
): OwnSettings<z.output<z.ZodObject<Shape>>> {
  const fields = z.strictObject(shape);
  return {
    name,
    schema: fields.prefault({} as z.input<typeof fields>),
    of({ settings }) {
      const data = checked(z.object(shape), Reflect.get(settings, name) ?? {});
      if (refused(data)) throw new Error(`The section ${name} of ${SETTINGS_PATH} cannot be read. ${data.message}`);
      return data;
    },
  };
}
