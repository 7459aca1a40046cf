import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { Agent, createServer, type RequestListener, request } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";

// A socket's path holds 104 bytes on macOS and 108 on Linux.
const MAX_PATH_BYTES = 100;
/** workerd closes a connection that has been idle for 5 s, which could cross with the next request on it. */
const IDLE_MS = 2000;

interface GatewaySocket {
  path: string;
  close(): Promise<void>;
}

/** Whichever end breaks off, the other sees it. Only plain requests pass: no tunnel and no upgrade. */
function proxyTo(gatewayUrl: string, agent: Agent): RequestListener {
  return (incoming, outgoing) => {
    const { host: _host, upgrade: _upgrade, ...headers } = incoming.headers;
    const onward = request(gatewayUrl, { method: incoming.method, path: incoming.url, headers, agent }, (reply) =>
      pipeline(reply, outgoing.writeHead(reply.statusCode ?? 502, reply.headers), () => {}),
    );
    incoming.pipe(onward).on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
  };
}

/** Serves the gateway on a Unix socket: in `dir`, or in a temporary folder if that path would be too long. */
export async function serveGateway(dir: string, gatewayUrl: string): Promise<GatewaySocket> {
  const fits = Buffer.byteLength(join(dir, "gateway")) <= MAX_PATH_BYTES;
  const temporary = fits ? undefined : await mkdtemp("/tmp/nightdesk-");
  const path = join(temporary ?? dir, "gateway");
  const agent = new Agent({ keepAlive: true, timeout: IDLE_MS });
  const server = createServer(proxyTo(gatewayUrl, agent)).listen(path);
  await once(server, "listening");

  return {
    path,
    async close() {
      server.close().closeAllConnections();
      agent.destroy();
      await rm(temporary ?? path, { recursive: true, force: true });
    },
  };
}
