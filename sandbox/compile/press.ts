import { mkdtempDisposable, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { AstroIntegration, AstroUserConfig } from "astro";
import { prepareRoot } from "./astro-root.ts";
import type { Compiled } from "./bundles.ts";

const ENTRY = join(import.meta.dirname, "../build-site/press.ts");
/** Astro finds the file by this name. */
const FILE = "prerender-entry.mjs";

/** An adapter whose prerenderer renders nothing, and hands over the code that would. */
function adapter(keep: (file: string) => Promise<void>): AstroIntegration {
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
          setup: () => keep(join(fileURLToPath(prerender.href), FILE)),
          getStaticPaths: async () => ({ paths: [] }),
        })),
    },
  };
}

type Plugins = NonNullable<NonNullable<AstroUserConfig["vite"]>["plugins"]>;
export type Plugin = Extract<Plugins[number], { name: string }>;

/**
 * The press as one file of JavaScript, and with a theme its source map.
 * This changes the environment and the working folder, so it needs a process of its own.
 */
export async function compilePress(
  root: string,
  theme?: { plugins: Plugin[]; integrations: AstroIntegration[] },
): Promise<Compiled & { map?: string }> {
  process.env.ASTRO_TELEMETRY_DISABLED = "1";
  // Astro builds only below the working folder.
  process.chdir(root);
  const { vite, ...folders } = await prepareRoot(root);
  const { build } = await import("astro");
  const compiled: Compiled & { map?: string } = { code: "", inputs: [] };
  const inputs: Plugin = {
    name: "inputs",
    moduleParsed: ({ id }) => void compiled.inputs.push(id.replace(/\?.*/, "")),
  };
  const sourcemap = theme && "hidden";
  await build({
    ...folders,
    root,
    configFile: false,
    logLevel: theme ? "silent" : "error",
    integrations: theme?.integrations,
    adapter: adapter(async (file) => {
      compiled.code = await readFile(file, "utf8");
      if (theme) compiled.map = await readFile(`${file}.map`, "utf8");
    }),
    // The content security policy allows no inline style or script.
    build: { inlineStylesheets: "never" },
    vite: {
      ...vite,
      plugins: [inputs, ...(theme?.plugins ?? [])],
      build: { sourcemap, assetsInlineLimit: 0, rolldownOptions: { input: ENTRY } },
      environments: {
        client: { build: { sourcemap: false } },
        prerender: {
          resolve: { noExternal: true },
          build: { rolldownOptions: { output: { entryFileNames: FILE, codeSplitting: false } } },
        },
      },
    },
  });
  return compiled;
}

/** The press with the shipped theme. */
export async function pressCode(): Promise<Compiled> {
  await using root = await mkdtempDisposable(join(tmpdir(), "nightdesk-press-"));
  return await compilePress(root.path);
}
