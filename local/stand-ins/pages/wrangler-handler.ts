import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";

/** The part of the Cache API that the handler uses. */
export interface Cache {
  match(url: string): Promise<Response | undefined>;
  put(url: string, response: Response): Promise<void>;
}

export interface Handler {
  /** Reads `_headers` and `_redirects`. */
  rulesOf(headers: string, redirects: string): object;
  answer(context: {
    request: Request;
    metadata: object;
    caches: { open(name: string): Promise<Cache> };
    waitUntil(work: Promise<unknown>): void;
    logError(error: Error): void;
    findAssetEntryForPath(path: string): Promise<string | null>;
    getAssetKey(entry: string): string;
    negotiateContent(): { encoding: null };
    fetchAsset(key: string): Promise<{ body: Uint8Array; contentType: string }>;
  }): Promise<Response>;
}

const MODULES = [
  "../workers-shared/utils/configuration/constants.ts",
  "../workers-shared/utils/configuration/validateURL.ts",
  "../workers-shared/utils/configuration/parseHeaders.ts",
  "../workers-shared/utils/configuration/parseRedirects.ts",
  "../workers-shared/utils/configuration/constructConfiguration.ts",
  "../workers-shared/asset-worker/src/utils/rules-engine.ts",
  "../pages-shared/metadata-generator/constants.ts",
  "../pages-shared/metadata-generator/createMetadataObject.ts",
  "../pages-shared/asset-server/responses.ts",
  "../pages-shared/asset-server/handler.ts",
];

/** The bundler's helpers that those modules use. */
const HELPERS = `
  const __esmMin = (start) => () => { start?.(); start = undefined; };
  const __exportAll = (exports) => exports;
  const node_buffer = require("node:buffer");`;

const EXPORTS = `
  for (const start of [init_parseHeaders, init_parseRedirects, init_createMetadataObject, init_handler]) start();
  return {
    rulesOf: (headers, redirects) =>
      createMetadataObject({ headers: parseHeaders$1(headers), redirects: parseRedirects(redirects) }),
    answer: generateHandler,
  };`;

/**
 * The code with which Pages serves a site, as the installed Wrangler holds it. Wrangler exports it only without its cache,
 * and in a form that replaces this process's `fetch`, so these modules are taken from its bundle.
 */
export function loadHandler(): Handler {
  const require = createRequire(import.meta.url);
  const bundle = readFileSync(require.resolve("wrangler"), "latin1");
  const code = MODULES.map((name) => {
    const start = bundle.indexOf(`\n// ${name}\n`);
    if (start < 0) throw new Error(`This version of Wrangler has no ${name}`);
    return bundle.slice(start, bundle.indexOf("\n// ", start + 1));
  });
  return compileFunction(HELPERS + code.join("") + EXPORTS, ["require"])(require);
}
