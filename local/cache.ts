import { accessSync, constants, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const ROOT = join(import.meta.dirname, "..");
const PACKAGES = basename(dirname(ROOT)) === "node_modules" ? dirname(ROOT) : join(ROOT, "node_modules");

/** A folder for what is slow to make and can be made again. A read-only install has none, and only starts more slowly. */
export function cacheFolder(name: string): string | undefined {
  const folder = join(PACKAGES, ".cache/nightdesk", name);
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    return undefined;
  }
}
