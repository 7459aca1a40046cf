import { pathToFileURL } from "node:url";
import { CONFIG_FILE, configIn, INTERFACE } from "../local/project-config.ts";
import { CommandError } from "./output.ts";

export const INVALID_CONFIG = "INVALID_CONFIG";

export function configError(cause: string): CommandError {
  return new CommandError(`${CONFIG_FILE}: ${cause}`, INVALID_CONFIG);
}

/** A folder's config with all that it imports but Nightdesk, as one module that Node can load. Undefined if it has none. */
export async function compiledConfig(dir: string): Promise<string | undefined> {
  const file = configIn(dir);
  if (!file) return undefined;
  const { keptBundle } = await import("../local/kept-bundle.ts");
  const engine = pathToFileURL(INTERFACE).href;
  return keptBundle({
    entryPoints: [file],
    alias: { nightdesk: engine },
    external: [engine, "node:*"],
    conditions: ["workerd", "worker", "browser"],
    bundle: true,
    format: "esm",
    logLevel: "silent",
  }).catch((error: Error) => {
    throw configError(error.message);
  });
}
