// Compiles the press with the theme in `ROOT/theme`, for one build. It leaves `ROOT/press.mjs`, and in `ROOT/dist` the
// style sheets and scripts that the theme's components bring. A fault is written to stdout.
import { existsSync, globSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { AstroIntegration } from "astro";
import { faultIn } from "../build-site/theme-faults.ts";
import { compilePress, type Plugin } from "./press.ts";

const SOURCES = join(import.meta.dirname, "../../site/src");
const COMPONENTS = join(SOURCES, "components");
const root = resolve(process.argv[2] ?? "");
const theme = join(root, "theme");

/** Gives the theme's component in place of a shipped one of its name, except to that component, which may wrap it. */
const replacing: Plugin = {
  name: "theme",
  enforce: "pre",
  resolveId(id, importer = "") {
    if (id === "nightdesk/theme") return join(SOURCES, "theme.ts");
    const named = /^nightdesk\/components\/([\w-]+\.astro)$/.exec(id)?.[1];
    const file = named ? join(COMPONENTS, named) : id.startsWith(".") && resolve(dirname(importer), id);
    if (!file || dirname(file) !== COMPONENTS) return undefined;
    const own = join(theme, "components", basename(file));
    return existsSync(own) && own !== importer ? own : existsSync(file) ? file : undefined;
  },
};

const routes: AstroIntegration = {
  name: "theme",
  hooks: {
    "astro:config:setup": ({ injectRoute }) => {
      for (const file of globSync("**/*.{astro,ts,js}", { cwd: join(theme, "pages") })) {
        if (/(^|\/)_/.test(file)) continue;
        const pattern = `/${file}`.replace(/(\/index)?\.\w+$/, "") || "/";
        injectRoute({ pattern, entrypoint: join(theme, "pages", file), prerender: true });
      }
    },
  },
};

try {
  const { code, map } = await compilePress(root, { plugins: [replacing], integrations: [routes] });
  await writeFile(join(root, "press.mjs.map"), map ?? "");
  await writeFile(join(root, "press.mjs"), `${code}\n//# sourceMappingURL=press.mjs.map\n`);
} catch (error) {
  console.log(faultIn(error));
  process.exitCode = 1;
}
