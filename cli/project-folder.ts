import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
const PARTS = [SETTINGS, "playbooks", "rules", "templates"];

function readPart(dir: string, part: string): SavedFile[] {
  if (!existsSync(join(dir, part))) return [];
  const paths =
    part === SETTINGS
      ? [part]
      : readdirSync(join(dir, part))
          .filter((name) => /^[^.].*\.md$/i.test(name))
          .map((name) => `${part}/${name}`);
  return paths.sort().map((path) => ({ path, bytes: readFileSync(join(dir, path)) }));
}

export function ownFiles(dir: string): SavedFile[] {
  return PARTS.flatMap((part) => readPart(dir, part));
}

/** Where the folder has no settings, playbooks or rules, Nightdesk's own stand in. */
export function completedFiles(dir: string): SavedFile[] {
  return PARTS.flatMap((part) => readPart(existsSync(join(dir, part)) ? dir : root, part));
}

/** The schedules that these files set. It throws, with file and line, unless they are valid together. */
export function checkedTimetable(files: SavedFile[]): Promise<Timetable> {
  const question = files.map(({ path, bytes }) => [path, hash("sha256", bytes)]);
  return remembered(question, async () => {
    const [{ timetableOf }, { asDocument }] = await Promise.all([import("./engine.ts"), import("./project.ts")]);
    return timetableOf(files.map(asDocument));
  });
}
