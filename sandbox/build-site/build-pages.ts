import { mkdir, symlink } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { AstroUserConfig } from "astro";

const SITE = join(import.meta.dirname, "../../site");
const PACKAGES = dirname(dirname(fileURLToPath(import.meta.resolve("astro/package.json"))));
const ROOT = resolve("astro");
export const SITE_DIR = join(ROOT, "dist");

/** Astro writes into its root and looks for its packages from there, so it gets a root of its own. Gives the settings for that. */
export async function prepareRoot(root: string): Promise<AstroUserConfig> {
  await mkdir(root);
  await symlink(PACKAGES, join(root, "node_modules"));
  return {
    srcDir: join(SITE, "src"),
    publicDir: join(SITE, "public"),
    cacheDir: join(root, "cache"),
    vite: { cacheDir: join(root, "vite-cache") },
    build: { concurrency: 8 },
  };
}

/** Builds the site into `SITE_DIR`, writing nowhere but under the working directory. The pages wait for the edition's file. */
export async function buildPages(edition: Promise<unknown>): Promise<void> {
  const settings = await prepareRoot(ROOT);
  const plugins = [{ name: "wait-for-edition", writeBundle: () => edition.then(() => {}) }];
  const { build } = await import("astro");
  await build({ ...settings, vite: { ...settings.vite, plugins }, root: ROOT, configFile: false, logLevel: "error" });
}
