import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { writeWhole } from "../write-whole.ts";
import { pressCode } from "./press.ts";
import { sessionCode } from "./session.ts";

const ROOT = join(import.meta.dirname, "../..");
const SOURCES = ["core", "sandbox", "site"];
const COMPILERS = { "session.mjs": sessionCode, "press.mjs": pressCode };

type Bundle = keyof typeof COMPILERS;

/** A bundle's first line, which changes whenever one of the sources does. */
function stamp(): string {
  const files = SOURCES.flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const changes = [join(ROOT, "package.json"), ...files].map((file) => [relative(ROOT, file), statSync(file).ctimeMs]);
  return `// ${hash("sha256", JSON.stringify(changes))}\n`;
}

export function isCurrent(name: Bundle, folder: string): boolean {
  const file = join(folder, name);
  return existsSync(file) && readFileSync(file, "utf8").startsWith(stamp());
}

/** Compiles a bundle into the folder, unless it is current. Several processes may do so at once. */
export async function compile(name: Bundle, folder: string): Promise<void> {
  if (isCurrent(name, folder)) return;
  mkdirSync(folder, { recursive: true });
  await writeWhole(join(folder, name), stamp() + (await COMPILERS[name]()));
}
