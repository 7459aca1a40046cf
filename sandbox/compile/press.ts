// Writes the press as one file of JavaScript. Compiling the templates takes Astro longer than rendering a small site does.
import { mkdtempDisposable, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { AstroIntegration } from "astro";
import { writeWhole } from "../write-whole.ts";
import { prepareRoot } from "./astro-root.ts";

const ENTRY = join(import.meta.dirname, "../build-site/press.ts");
/** Astro finds the file by this name. */
const FILE = "prerender-entry.mjs";

const [outfile = "", firstLine = ""] = process.argv.slice(2);

/** An adapter whose prerenderer renders nothing, and keeps the code that would. */
const keepRenderer: AstroIntegration = {
  name: "press",
  hooks: {
    "astro:config:done": ({ setAdapter }) =>
      setAdapter({
        name: "press",
        entrypointResolution: "auto",
        adapterFeatures: { buildOutput: "static" },
        supportedAstroFeatures: { staticOutput: "stable", sharpImageService: "stable" },
      }),
    "astro:build:start": ({ setPrerenderer }) =>
      setPrerenderer((astros, { outputDirectories }) => ({
        ...astros,
        async setup() {
          const code = await readFile(join(fileURLToPath(outputDirectories.prerender.href), FILE), "utf8");
          await writeWhole(outfile, firstLine + code);
        },
        getStaticPaths: async () => ({ paths: [] }),
      })),
  },
};

process.env.ASTRO_TELEMETRY_DISABLED = "1";
await using root = await mkdtempDisposable(join(tmpdir(), "nightdesk-press-"));
process.chdir(root.path);
const settings = await prepareRoot(root.path);
const { build } = await import("astro");
await build({
  ...settings,
  root: root.path,
  configFile: false,
  logLevel: "error",
  adapter: keepRenderer,
  vite: {
    ...settings.vite,
    build: { rolldownOptions: { input: ENTRY } },
    environments: {
      prerender: {
        resolve: { noExternal: true },
        build: { rolldownOptions: { output: { entryFileNames: FILE, codeSplitting: false } } },
      },
    },
  },
});
