import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, cp, mkdir, writeFile } from "node:fs/promises";
import { setSourceMapsSupport } from "node:module";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { hashIn, isBinary } from "../../core/governance/documents/site-files.ts";
import type { BuildResult } from "../../core/publish/snapshot-format.ts";
import { isOfTheme, placeOf } from "./theme-faults.ts";

const COMPILER = join(import.meta.dirname, "../compile/theme.ts");
const COMPILE_MS = 180_000;
const ROOT = resolve("themed");
/** What the build writes itself, or Pages would run. */
const NOT_PUBLIC = /^theme\/public\/(_headers|_redirects|_routes\.json|_worker\.js|pagefind\/)/;

/** Compiles a press with this theme, and puts the theme's own files into the site's folder. Gives the press's file. */
export async function compileTheme(sources: Record<string, string>, siteDir: string): Promise<string> {
  for (const [path, body] of Object.entries(sources)) {
    if (NOT_PUBLIC.test(path)) throw new Error(`${path}:1: A theme cannot supply this file. Remove it.`);
    const file = join(ROOT, path);
    await mkdir(dirname(file), { recursive: true });
    // A binary file lies in the working folder, under its hash.
    await (isBinary(path) ? copyFile(hashIn(body) ?? "", file) : writeFile(file, body));
  }
  await promisify(execFile)(process.execPath, [COMPILER, ROOT], { timeout: COMPILE_MS }).catch(
    ({ stdout, message }: Error & { stdout?: string }) => {
      const fault = stdout?.trim() || message;
      throw new Error(isOfTheme(fault) ? fault : `theme/: It could not be compiled. ${fault.slice(0, 500)}`);
    },
  );
  const folders = { "dist/_astro": "_astro", "theme/public": "" };
  for (const [from, to] of Object.entries(folders))
    if (existsSync(join(ROOT, from))) await cp(join(ROOT, from), join(siteDir, to), { recursive: true });
  // So that the stack of an error in a component names its file and line.
  setSourceMapsSupport(true);
  return join(ROOT, "press.mjs");
}

/** The dead links that the theme's own text holds, each with its file and line. */
export function themeLinks(broken: BuildResult["problems"], sources: Record<string, string>): BuildResult["problems"] {
  return broken.flatMap(({ path, message }) => {
    const place = placeOf(`"${/^links to (\S+),/.exec(message)?.[1]}"`, sources);
    return place ? { path, message: `${place}: ${message}` } : [];
  });
}
