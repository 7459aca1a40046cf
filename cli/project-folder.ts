import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { compiledConfig } from "./config.ts";
import { remembered } from "./remembered.ts";
import { root } from "./toolchain.js";

/** A document as it lies on disk. */
export interface SavedFile {
  path: string;
  bytes: Buffer;
}

export interface Timetable {
  timeZone: string;
  tasks: { name: string; schedule: string }[];
}

const SETTINGS = "settings.yaml";
const PARTS = [SETTINGS, "playbooks", "rules", "templates", "pages", "theme"];

/** What is read of the folders that may have folders of their own. Editors leave files such as `a.astro~` behind. */
const NESTED: Record<string, RegExp> = { pages: /\.(md|png|jpe?g|webp|gif)$/i, theme: /\.\w+$/ };

function pathsIn(dir: string, part: string): string[] {
  if (!existsSync(join(dir, part))) return [];
  if (part === SETTINGS) return [part];
  const nested = NESTED[part];
  return readdirSync(join(dir, part), { recursive: Boolean(nested), withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && (nested ?? /\.md$/i).test(entry.name))
    .map(({ parentPath, name }) => relative(dir, join(parentPath, name)).replaceAll(sep, "/"))
    .filter((path) => !/\/(\.|node_modules\/)/.test(path));
}

function readPart(dir: string, part: string): SavedFile[] {
  return pathsIn(dir, part)
    .sort()
    .map((path) => ({ path, bytes: readFileSync(join(dir, path)) }));
}

/** A text that changes whenever a document of the folder is saved, added or deleted. */
export function lastSaves(dir: string): string {
  const paths = PARTS.flatMap((part) => pathsIn(dir, part));
  return paths.map((path) => `${path} ${statSync(join(dir, path), { throwIfNoEntry: false })?.ctimeMs}`).join("\n");
}

export function ownFiles(dir: string): SavedFile[] {
  return PARTS.flatMap((part) => readPart(dir, part));
}

/** Where the folder has no settings, playbooks or rules, Nightdesk's own stand in. */
export function completedFiles(dir: string): SavedFile[] {
  return PARTS.flatMap((part) => readPart(existsSync(join(dir, part)) ? dir : root, part));
}

/** The schedules that a folder's documents and extensions set. It throws, with file and line, unless they are valid together. */
export async function checkedTimetable(dir: string, files = completedFiles(dir)): Promise<Timetable> {
  const config = await compiledConfig(dir);
  const question = [config, ...files.map(({ path, bytes }) => [path, hash("sha256", bytes)])];
  return remembered(question, async () => {
    const [{ timetableOf }, { asDocument }] = await Promise.all([import("./engine.ts"), import("./project.ts")]);
    return timetableOf(files.map(asDocument), config);
  });
}
