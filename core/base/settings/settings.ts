import { z } from "zod";
import { type Area, partsOf } from "../parts.ts";
import { documentRefusal, readYaml } from "../yaml-document.ts";
import { chatSettings } from "./chat.ts";
import { corpusSettings } from "./corpus.ts";
import { editorialSettings } from "./editorial.ts";
import { interviewsSettings } from "./interviews.ts";
import { free } from "./loosening.ts";
import { mailSettings } from "./mail.ts";
import { money, prices, search } from "./money.ts";
import { approvals, notifications, tokens } from "./operator.ts";
import { publicSettings } from "./public.ts";
import { site } from "./site.ts";
import { transferSettings } from "./transfer.ts";
import { watchSettings } from "./watch.ts";

export const SETTINGS_PATH = "settings.yaml";

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export const settingsSchema = z.strictObject({
  language: free(
    z
      .string()
      .regex(/^[a-z]{2,3}(-[A-Z]{2})?$/, "use a tag such as en or de-CH")
      .default("en")
      .describe("The language of all that the agent writes to the public."),
  ),
  timeZone: z
    .string()
    .refine(isTimeZone, "use a name such as Europe/Zurich")
    .default("Europe/Zurich")
    .describe("Of schedules, windows and each day's caps."),
  site,
  ...publicSettings,
  ...corpusSettings,
  ...editorialSettings,
  ...mailSettings,
  ...interviewsSettings,
  ...watchSettings,
  ...chatSettings,
  ...transferSettings,
  money,
  prices,
  search,
  approvals,
  tokens,
  notifications,
});

export type Settings = z.output<typeof settingsSchema>;

/** A section that an extension adds, and reads for itself. */
export interface SettingsSection {
  name: string;
  schema: z.ZodType;
}

declare module "../parts.ts" {
  interface Parts {
    settings: SettingsSection;
  }
}

/** All that settings may hold when they are saved. */
export function settingsSchemaOf(areas: Area[]): typeof settingsSchema {
  const sections = partsOf(areas, "settings").map(({ name, schema }) => [name, schema]);
  return settingsSchema.extend(Object.fromEntries(sections)) as typeof settingsSchema;
}

/** Lets other sections through as they are, so that an extension which has changed or gone leaves the rest readable. */
export const storedSettingsSchema: z.ZodType<Settings> = settingsSchema.catchall(
  z.record(z.string(), z.unknown(), "is not a known field; check its spelling or remove it"),
);

interface Reading {
  settings: Settings;
  /** What is wrong with them. `settings` then has the defaults in place of each faulty section. */
  unreadable?: string;
}

function read(text: string): Reading {
  const { value, problems } = readYaml(text, storedSettingsSchema);
  if (value) return { settings: value };
  const given = readYaml(text, z.record(z.string(), z.unknown())).value ?? {};
  const sound = Object.entries(given).filter(
    ([name, section]) => storedSettingsSchema.safeParse({ [name]: section }).success,
  );
  return {
    settings: storedSettingsSchema.parse(Object.fromEntries(sound)),
    unreadable: documentRefusal(SETTINGS_PATH, problems).message,
  };
}

const lastRead = new Map<string, { text: string; reading: Reading }>();

/** Stored settings were checked when they were saved, but perhaps by another version. Each owner's last reading is kept. */
export function salvagedSettings(owner: string, text: string): Reading {
  const last = lastRead.get(owner);
  const reading = last?.text === text ? last.reading : read(text);
  lastRead.set(owner, { text, reading });
  return reading;
}

export function storedSettings(owner: string, text: string): Settings {
  const { settings, unreadable } = salvagedSettings(owner, text);
  if (unreadable) throw new Error(unreadable);
  return settings;
}
