import { join } from "node:path";
import { build } from "esbuild";

/** The session program as one file of JavaScript. */
export async function sessionCode(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "../session/main.ts")],
    bundle: true,
    platform: "node",
    format: "esm",
    minify: true,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}
