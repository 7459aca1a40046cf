import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { personIn } from "./controls-page.ts";
import { AUDIENCES, type Outside } from "./outside.ts";
import type { Handler } from "./runtime.ts";

interface Listener {
  url: string;
  close(): void;
}

const LOOPBACK_NAME = /^(127\.0\.0\.1|([a-z0-9-]+\.)?localhost)$/;

/** Serves on loopback, and only under a loopback name: a web page could point its own name at this machine. */
export async function listen(port: number, handler: Handler): Promise<Listener> {
  const guarded = (request: Request) =>
    LOOPBACK_NAME.test(new URL(request.url).hostname)
      ? handler(request)
      : new Response("Use 127.0.0.1.", { status: 421 });
  const listener = getRequestListener(guarded as never, { overrideGlobalObjects: false });
  // On a busy machine, closing an idle connection can cross with a client's next request on it. So the client closes.
  const server = createServer({ keepAliveTimeout: 0 }, listener).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A stream breaks whenever either of its ends is stopped. The reader sees it cut short, and the terminal no stack trace. */
export function endingQuietly(body: ReadableStream): ReadableStream {
  const { readable, writable } = new TransformStream();
  void body.pipeTo(writable, { preventAbort: true }).catch(() => writable.close().catch(() => {}));
  return readable;
}

const NOT_PASSED_ON = /^(mf-.*|cf-.*|connection|keep-alive|transfer-encoding|upgrade|expect|accept-encoding)$/;

/** What Cloudflare Access does in front of the Worker: whoever is at this machine is signed in, as the local admin or as whom they chose. */
export function signedIn(outside: Outside, now: () => Date, worker: Handler): Handler {
  return async ({ url, method, headers, body, signal }) => {
    const { pathname } = new URL(url);
    if (pathname.startsWith("/cdn-cgi/")) return new Response("Not Found", { status: 404 });
    const audience = pathname.startsWith("/cockpit") ? AUDIENCES.cockpit : AUDIENCES.api;
    const token = await outside.access.token({ email: personIn(headers), audience, now: now() });
    const passed = [...headers].filter(([name]) => !NOT_PASSED_ON.test(name));
    passed.push(["cf-access-jwt-assertion", token], ["cf-connecting-ip", "127.0.0.1"]);
    const response = await worker(
      new Request(url, { method, headers: passed, body, signal, duplex: "half" } as RequestInit),
    );
    const streams = response.headers.get("content-type")?.startsWith("text/event-stream");
    return streams && response.body ? new Response(endingQuietly(response.body), response) : response;
  };
}
