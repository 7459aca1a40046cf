import { mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { AstroUserConfig } from "astro";
import { EDITION_FILE, type Edition } from "../../site/src/edition-format.ts";

const SITE = join(import.meta.dirname, "../../site");
const PACKAGES = dirname(dirname(fileURLToPath(import.meta.resolve("astro/package.json"))));
const ROOT = resolve("astro");
export const SITE_DIR = join(ROOT, "dist");

/** Astro writes into its root and looks for its packages from there, so it gets a root of its own. Gives the settings for that. */
export async function prepareRoot(root: string, siteUrl: string): Promise<AstroUserConfig> {
  await mkdir(root);
  await symlink(PACKAGES, join(root, "node_modules"));
  return {
    srcDir: join(SITE, "src"),
    publicDir: join(SITE, "public"),
    cacheDir: join(root, "cache"),
    vite: { cacheDir: join(root, "vite-cache") },
    site: siteUrl,
    build: { concurrency: 8 },
  };
}

/** Builds the site into `SITE_DIR`, writing nowhere but under the working directory. */
export async function buildPages(edition: Edition): Promise<void> {
  const settings = await prepareRoot(ROOT, edition.site.url);
  await writeFile(EDITION_FILE, JSON.stringify(edition));
  const { build } = await import("astro");
  await build({ ...settings, root: ROOT, configFile: false, logLevel: "error" });
}
