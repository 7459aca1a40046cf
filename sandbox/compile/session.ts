import { join, resolve } from "node:path";
import { build } from "esbuild";
import type { Compiled } from "./bundles.ts";

/** The session program as one file of JavaScript. */
export async function sessionCode(): Promise<Compiled> {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(import.meta.dirname, "../session/main.ts")],
    bundle: true,
    platform: "node",
    format: "esm",
    minify: true,
    metafile: true,
    write: false,
  });
  return {
    code: outputFiles.map((file) => file.text).join(""),
    inputs: Object.keys(metafile.inputs).map((path) => resolve(path)),
  };
}
