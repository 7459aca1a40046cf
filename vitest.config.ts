import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { configDefaults, defineConfig, type Plugin } from "vitest/config";

const corpora = "test/corpora/**/*.test.ts";
const browser = "test/browser/**/*.test.ts";
const install = "test/install/**/*.test.ts";
/** What Node can run as it is. Vitest would rewrite each file first, and look an import up again at every use. */
const SOURCE = new RegExp(
  `^(file://)?${RegExp.escape(import.meta.dirname)}/(cli|core|d1|local|r2-assets|sandbox)/(?!.*\\.test\\.ts$).*\\.ts$`,
);
/** Workers and their workerd live through the whole run, so they keep their compiled code and collect garbage less often. */
const ROOMY = [
  "--no-flush-bytecode",
  "--min-semi-space-size=16",
  "--max-semi-space-size=32",
  "--initial-old-space-size=768",
  "--single-threaded-gc",
];
// Files share their worker, so that the product is imported and the Worker bundled once for all of them.
const shared = {
  isolate: false,
  // For the programs that tests start: Node need not compile the same file twice, and esbuild collects garbage less often.
  env: { NODE_COMPILE_CACHE: join(tmpdir(), "node-compile-cache"), GOGC: "400" },
  fsModuleCache: true,
  unstubEnvs: true,
  restoreMocks: true,
  testTimeout: 180_000,
  hookTimeout: 180_000,
};

/** Vitest adds the condition `development`, which gives a far slower Markdown parser. A setting could only add more. */
const packagesAsUsersRunThem: Plugin = {
  name: "packages-as-users-run-them",
  enforce: "post",
  configEnvironment(name, { resolve }) {
    if (name === "ssr" && resolve) resolve.conditions = ["node"];
  },
};

export default defineConfig({
  plugins: [packagesAsUsersRunThem],
  test: {
    // Each worker warms up a workerd of its own, which pays only if it has a core.
    maxWorkers: Math.min(3, availableParallelism()),
    silent: "passed-only",
    globalSetup: "test/support/run-dir.ts",
    projects: [
      {
        test: {
          name: "product",
          exclude: [...configDefaults.exclude, corpora, browser, install, ".tools/**"],
          ...shared,
          env: { ...shared.env, MINIFLARE_WORKERD_V8_FLAGS: ROOMY.join(" ") },
          execArgv: ROOMY,
          server: { deps: { external: [SOURCE] } },
          provide: { lightSessions: true },
        },
      },
      { test: { name: "browser", include: [browser], ...shared } },
      { test: { name: "install", include: [install], ...shared, testTimeout: 600_000 } },
      { test: { name: "corpora", include: [corpora], ...shared } },
    ],
  },
});
