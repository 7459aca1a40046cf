import { hash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type BuildOptions, build, version } from "esbuild";
import { writeWhole } from "../sandbox/write-whole.ts";
import { cacheFolder } from "./cache.ts";

/** They shape a bundle, though esbuild does not list them among its inputs. */
const SETTINGS = ["package.json", "tsconfig.json"].map((name) => join(import.meta.dirname, "..", name));
/** A file system's clock may lag this far behind. */
const CLOCK_SLACK_MS = 50;

/** When each input was last changed. Unlike a file's time of modification, no program can set this back. */
type Stamp = Record<string, number | undefined>;

const changedAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.ctimeMs;

function currentCode(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, "utf8");
  const end = text.indexOf("\n");
  const stamp: Stamp = JSON.parse(text.slice(0, end));
  return Object.entries(stamp).every(([input, at]) => changedAt(input) === at) ? text.slice(end + 1) : undefined;
}

/**
 * What esbuild makes of these options, kept on disk until one of its inputs changes.
 * What a plugin does cannot be seen from here, so a bundle with one is kept only if `pluginFiles` names all that decides it.
 */
export async function keptBundle(options: BuildOptions, pluginFiles?: string[]): Promise<string> {
  const folder = options.plugins && !pluginFiles ? undefined : cacheFolder("workers");
  const file = folder && join(folder, hash("sha256", JSON.stringify([version, options])));
  const kept = file && currentCode(file);
  if (kept) return kept;

  const began = Date.now() - CLOCK_SLACK_MS;
  const { outputFiles, metafile } = await build({ ...options, metafile: true, write: false });
  const code = outputFiles[0]?.text ?? "";
  const inputs = [...Object.keys(metafile.inputs).map((path) => resolve(path)), ...SETTINGS, ...(pluginFiles ?? [])];
  const stamp: Stamp = Object.fromEntries(inputs.map((input) => [input, changedAt(input)]));
  const savedMeanwhile = Object.values(stamp).some((at = 0) => at >= began);
  if (file && !savedMeanwhile) await writeWhole(file, `${JSON.stringify(stamp)}\n${code}`);
  return code;
}
