import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { parse } from "smol-toml";
import { bundleWorker } from "../../local/runtime.ts";

// A process of its own, since Miniflare reads NODE_EXTRA_CA_CERTS once, as it is loaded. It tells its parent the Worker's URL.

const config = parse(await readFile(join(import.meta.dirname, "../../wrangler.toml"), "utf8"));
const worker = new Miniflare(
  convertV4MiniflareOptions({
    modules: true,
    host: "127.0.0.1",
    cf: false,
    compatibilityDate: config.compatibility_date as string,
    script: await bundleWorker({ entryPoints: [join(import.meta.dirname, "smtp-worker.ts")] }),
    handleStructuredLogs() {},
  }),
);
process.on("disconnect", () => void worker.dispose());
process.send?.((await worker.ready).href);
