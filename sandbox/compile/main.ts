import { resolve } from "node:path";
import { compile } from "./bundles.ts";

const folder = resolve(process.argv[2] ?? "dist");
await compile("session.mjs", folder);
await compile("build-site.mjs", folder);
await compile("press.mjs", folder);
