import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { writeWhole } from "../write-whole.ts";

const ROOT = join(import.meta.dirname, "../..");
const SOURCES = ["core", "sandbox", "site"];

async function compileSession(outfile: string, firstLine: string): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, "sandbox/session/main.ts")],
    bundle: true,
    platform: "node",
    format: "esm",
    minify: true,
    write: false,
  });
  await writeWhole(outfile, firstLine + outputFiles.map((file) => file.text).join(""));
}

/** Astro's build changes the environment of its process, so it gets one of its own. */
async function compilePress(outfile: string, firstLine: string, nodeFlags: string[]): Promise<void> {
  const program = join(import.meta.dirname, "press.ts");
  await promisify(execFile)(process.execPath, [...nodeFlags, program, outfile, firstLine]);
}

const COMPILERS = { "session.mjs": compileSession, "press.mjs": compilePress };

/** A bundle's first line, which changes whenever one of the sources does. */
function stamp(): string {
  const files = SOURCES.flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const changes = [join(ROOT, "package.json"), ...files].map((file) => [file, statSync(file).ctimeMs]);
  return `// ${hash("sha256", JSON.stringify(changes))}\n`;
}

/** Compiles a bundle into the folder, unless it is up to date. Several processes may do so at once. */
export async function compile(name: keyof typeof COMPILERS, folder: string, nodeFlags: string[] = []): Promise<void> {
  const [file, firstLine] = [resolve(folder, name), stamp()];
  if (existsSync(file) && readFileSync(file, "utf8").startsWith(firstLine)) return;
  mkdirSync(folder, { recursive: true });
  await COMPILERS[name](file, firstLine, nodeFlags);
}

if (import.meta.main) await Promise.all([compile("session.mjs", "dist"), compile("press.mjs", "dist")]);
