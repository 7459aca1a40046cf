import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { GATEWAY_HOST } from "../../core/desk/boxes.ts";

// A socket's path holds 104 bytes on macOS and 108 on Linux.
const MAX_PATH_BYTES = 100;

// Miniflare takes orders from MF-* headers and serves its own controls under /cdn-cgi/. A sandbox gets neither.
const DROPPED_HEADER = /^(mf-.*|host|connection|keep-alive|transfer-encoding|upgrade|expect)$/;
const RUNTIME_PATH = "/cdn-cgi/";

export type Gateway = (request: Request) => Promise<Response>;

interface GatewaySocket {
  path: string;
  close(): Promise<void>;
}

/** Serves the gateway on a Unix socket: in `dir`, or in a temporary folder if that path would be too long. */
export async function serveGateway(dir: string, gateway: Gateway): Promise<GatewaySocket> {
  const fits = Buffer.byteLength(join(dir, "gateway")) <= MAX_PATH_BYTES;
  const temporary = fits ? undefined : await mkdtemp("/tmp/nightdesk-");
  const path = join(temporary ?? dir, "gateway");
  const listener = getRequestListener((request) => forward(request, gateway), { overrideGlobalObjects: false });
  const server = createServer(listener).listen(path);
  await once(server, "listening");

  return {
    path,
    async close() {
      server.close().closeAllConnections();
      await rm(temporary ?? path, { recursive: true, force: true });
    },
  };
}

async function forward({ url, method, headers, body, signal }: Request, gateway: Gateway): Promise<Response> {
  const { pathname, search } = new URL(url);
  if (pathname.startsWith(RUNTIME_PATH)) return new Response(null, { status: 404 });
  const kept = [...headers].filter(([name]) => !DROPPED_HEADER.test(name));
  const init = { method, headers: kept, body, signal, duplex: "half" };
  const response = await gateway(new Request(`http://${GATEWAY_HOST}${pathname}${search}`, init));
  return new Response(response.body && endingQuietly(response.body), response);
}

/** A stream breaks whenever either of its ends is stopped. The reader sees it cut short, and the terminal no stack trace. */
export function endingQuietly(body: ReadableStream): ReadableStream {
  const { readable, writable } = new TransformStream();
  void body.pipeTo(writable, { preventAbort: true }).catch(() => writable.close().catch(() => {}));
  return readable;
}
