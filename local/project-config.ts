import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

export const CONFIG_FILE = "nightdesk.config.ts";
/** What the Worker imports a project's config as. package.json leads it to an empty one. */
export const CONFIG_MODULE = "#config";
/** What a config imports as `nightdesk`. It has to be this very copy, whose refusals are the Worker's. */
export const INTERFACE = join(import.meta.dirname, "../core/extensions/index.ts");

export function configIn(dir: string): string | undefined {
  const file = resolve(dir, CONFIG_FILE);
  return existsSync(file) ? file : undefined;
}

/** For a bundle of the Worker that has this config's extensions in it. */
export function configAliases(config: string | undefined): Record<string, string> {
  return config ? { [CONFIG_MODULE]: config, nightdesk: INTERFACE } : {};
}
