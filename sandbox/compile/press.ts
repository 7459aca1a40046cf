import { mkdtempDisposable, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { AstroIntegration } from "astro";
import { prepareRoot } from "./astro-root.ts";
import type { Compiled } from "./bundles.ts";

const ENTRY = join(import.meta.dirname, "../build-site/press.ts");
/** Astro finds the file by this name. */
const FILE = "prerender-entry.mjs";

/** An adapter whose prerenderer renders nothing, and hands over the code that would. */
function adapter(keep: (code: string) => void): AstroIntegration {
  return {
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
        setPrerenderer((astros, { outputDirectories: { prerender } }) => ({
          ...astros,
          setup: async () => keep(await readFile(join(fileURLToPath(prerender.href), FILE), "utf8")),
          getStaticPaths: async () => ({ paths: [] }),
        })),
    },
  };
}

/** The press as one file of JavaScript. This changes the environment and the working folder, so it needs a process of its own. */
export async function pressCode(): Promise<Compiled> {
  process.env.ASTRO_TELEMETRY_DISABLED = "1";
  await using root = await mkdtempDisposable(join(tmpdir(), "nightdesk-press-"));
  // Astro builds only below the working folder.
  process.chdir(root.path);
  const { vite, ...folders } = await prepareRoot(root.path);
  const { build } = await import("astro");
  let code = "";
  const inputs: string[] = [];
  await build({
    ...folders,
    root: root.path,
    configFile: false,
    logLevel: "error",
    adapter: adapter((kept) => (code = kept)),
    vite: {
      ...vite,
      plugins: [{ name: "inputs", moduleParsed: ({ id }) => void inputs.push(id.replace(/\?.*/, "")) }],
      build: { rolldownOptions: { input: ENTRY } },
      environments: {
        prerender: {
          resolve: { noExternal: true },
          build: { rolldownOptions: { output: { entryFileNames: FILE, codeSplitting: false } } },
        },
      },
    },
  });
  return { code, inputs };
}
