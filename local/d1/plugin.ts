import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Plugin, ProxyNodeBinding } from "miniflare";
import { OBJECT_BINDING } from "./protocol.ts";

// Miniflare loads this file by its path. Its own D1 takes eight times as long for a query, in two requests and zod.

/** What the binding `DB` is declared with. */
export type DatabaseOptions = { script: string; dir: string };

const SERVICE = "local-d1";
const DISK = "local-d1:disk";
const object = { name: OBJECT_BINDING, durableObjectNamespace: { serviceName: SERVICE, className: "Database" } };

const database: Plugin = {
  getBindings: () => [
    {
      name: "DB",
      wrapped: {
        moduleName: "cloudflare-internal:d1-api",
        innerBindings: [{ name: "fetcher", service: { name: SERVICE } }],
      },
    },
    object,
  ],
  getNodeBindings: () => ({ DB: new ProxyNodeBinding() }),
  getServices({ options: { config } }) {
    const { script, dir } = (config.env as unknown as { DB: { dev: { options: DatabaseOptions } } }).DB.dev.options;
    // The folder and the key are Miniflare's, so that `wrangler d1 execute --local` opens the same file.
    const path = join(dir, "d1");
    mkdirSync(path, { recursive: true });
    const worker = {
      compatibilityDate: config.compatibilityDate,
      modules: [{ name: "database.js", esModule: script }],
      durableObjectNamespaces: [{ className: "Database", uniqueKey: "miniflare-D1DatabaseObject", enableSql: true }],
      durableObjectStorage: { localDisk: DISK },
      bindings: [object],
    };
    return [
      { name: DISK, disk: { path, writable: true } },
      { name: SERVICE, worker },
    ];
  },
};

export const plugins = { database };
