import { join } from "node:path";
import { build, type Plugin, transform } from "esbuild";
import { bundleWorker, readWranglerConfig, WORKER_BUILD } from "../../../local/runtime.ts";
import { LIMITS_MODULE } from "./orders.ts";

const ROOT = join(import.meta.dirname, "../../..");
const LIMITS = join(ROOT, "local/limits.ts");

const limitsFromShell: Plugin = {
  name: "limits-from-shell",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/limits\.ts$/ }, ({ resolveDir, path }) =>
      join(resolveDir, path) === LIMITS ? { path: LIMITS_MODULE, external: true } : undefined,
    ),
};

const fromSource = (contents: string) => ({ entryPoints: undefined, stdin: { contents, resolveDir: ROOT } });

/** The local Worker without its packages, as a function that evaluates it. It is bundled for every run. */
async function product() {
  const own = { packages: "external", plugins: [limitsFromShell], metafile: true, write: false } as const;
  const { outputFiles, metafile } = await build({ ...WORKER_BUILD, ...own });
  const [{ imports, exports }] = Object.values(metafile.outputs);
  const { code } = await transform(outputFiles[0].text, {
    format: "cjs",
    minifyWhitespace: true,
    supported: { "dynamic-import": false },
  });
  return {
    code: `export default function (module, require, fetch, console) {${code}}`,
    imports: [...new Set(imports.map(({ path }) => path))].filter((name) => name !== LIMITS_MODULE).sort(),
    classes: exports.filter((name) => /^[A-Z]/.test(name)),
  };
}

/** Five sixths of the Worker. They seldom change, so their bundle is nearly always on disk. */
function packages(names: string[]): Promise<string> {
  const source = `${names.map((name, n) => `import * as p${n} from "${name}";`).join("")}
    export default {${names.map((name, n) => `"${name}": p${n}`).join()}};`;
  return bundleWorker(fromSource(source));
}

async function shell(classes: string[]): Promise<string> {
  const objects = (await readWranglerConfig()).durable_objects.bindings.map((one) => one.class_name);
  const source = `import { shellAround } from "./test/support/warm/shell.ts";
    import evaluate from "./product.js";
    import packages from "./packages.js";
    const shell = shellAround(evaluate, packages);
    export default shell.handlers;
    ${classes.map((name) => `export const ${name} = shell.${objects.includes(name) ? "durableObject" : "entrypoint"}("${name}");`).join("")}`;
  const external = ["cloudflare:*", "node:*", "workerd:*", "./product.js", "./packages.js"];
  return bundleWorker({ ...fromSource(source), external });
}

/** The modules of a Worker that can serve one desk after another. The first is its entry. */
export async function warmModules() {
  const { code, imports, classes } = await product();
  const files = { "shell.js": await shell(classes), "product.js": code, "packages.js": await packages(imports) };
  return Object.entries(files).map(([path, contents]) => ({ type: "ESModule" as const, path, contents }));
}
