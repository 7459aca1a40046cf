import { mkdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { AstroUserConfig } from "astro";

const SITE = join(import.meta.dirname, "../../site");
const PACKAGES = dirname(dirname(fileURLToPath(import.meta.resolve("astro/package.json"))));

/** Astro writes into its root and looks for its packages from there, so it gets a root of its own. Gives the settings for that. */
export async function prepareRoot(root: string): Promise<AstroUserConfig> {
  await mkdir(root, { recursive: true });
  await symlink(PACKAGES, join(root, "node_modules"));
  return {
    srcDir: join(SITE, "src"),
    publicDir: join(SITE, "public"),
    cacheDir: join(root, "cache"),
    vite: { cacheDir: join(root, "vite-cache") },
  };
}
