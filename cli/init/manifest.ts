import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../core/base/refusal.ts";
import { CommandError } from "../output.ts";
import { runProgram } from "../run-program.ts";
import { root } from "../toolchain.js";

/** A package.json. */
export interface Manifest {
  name?: string;
  version?: string;
  private?: boolean;
  scripts?: Record<string, string>;
  allowScripts?: Record<string, boolean>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const SCRIPTS = { start: "nightdesk dev", deploy: "nightdesk deploy" };

export async function readManifest(dir: string): Promise<Manifest | undefined> {
  const file = join(dir, "package.json");
  if (!existsSync(file)) return undefined;
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    throw new CommandError(`${file} cannot be read: ${messageOf(error)}. Mend it, then try again.`, "INVALID_INPUT");
  }
}

/** Puts this very copy into the project, since the name `nightdesk` on the npm registry is somebody else's. */
async function vendoredCopy(dir: string, { version }: Manifest): Promise<string> {
  const file = `vendor/nightdesk-${version}.tgz`;
  const vendor = join(dir, "vendor");
  await mkdir(vendor, { recursive: true });
  const pack = ["npm", "pack", "--loglevel=error", "--pack-destination", vendor];
  if (!existsSync(join(dir, file))) await runProgram(pack, { cwd: root }, "npm could not pack Nightdesk. See above.");
  return `file:${file}`;
}

/** Adds what the project's package.json lacks. No entry that it has is changed. */
export async function completeManifest(dir: string, found: Manifest = { private: true }): Promise<void> {
  const engine = (await readManifest(root)) ?? {};
  const depends = found.dependencies?.nightdesk ?? found.devDependencies?.nightdesk;
  const manifest: Manifest = {
    ...found,
    scripts: { ...SCRIPTS, ...found.scripts },
    allowScripts: { ...engine.allowScripts, ...found.allowScripts },
    dependencies: depends ? found.dependencies : { ...found.dependencies, nightdesk: await vendoredCopy(dir, engine) },
  };
  await writeFile(join(dir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
