import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY_HOST } from "../../core/base/boxes.ts";
import { runSession } from "../../core/runs/session/tool-loop.ts";
import { PROGRAMS, WORK } from "../../durable-objects/sandbox-programs.ts";
import { type BoxHost, type BoxHostOptions, startBoxHost } from "../../local/boxes/box-host.ts";
import { forwardingTo } from "../../local/forward.ts";
import { startSimulatedBoxes } from "../../local/simulation/boxes.ts";
import { connectGateway } from "../../sandbox/session/gateway-client.ts";

const SESSION = PROGRAMS.get("session").at(-1);
const KILLED = 137;
const WITHOUT_ASTRO = { astro: () => false, kills: () => false, started() {} };

/**
 * The box host, but a session's tool loop runs in this process: starting Node for it costs more than the session does.
 * With `barePages` a release is built as in the simulation.
 */
export async function startLightBoxes(options: BoxHostOptions, barePages = false): Promise<BoxHost> {
  const host = await (barePages ? startSimulatedBoxes(options, WITHOUT_ASTRO) : startBoxHost(options));
  const gateway = forwardingTo(new URL(options.gatewayUrl), "host");
  const sessions = new Map<string, { life: AbortController; exitCode: Promise<number> }>();

  async function session(search: string, token: string, signal: AbortSignal) {
    const file = (name: string, init?: RequestInit) =>
      host.fetch(new Request(`http://box-host/file/${encodeURIComponent(`${WORK}/${name}`)}${search}`, init));
    async function post(path: string, body: object) {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const init = { method: "POST", headers, body: JSON.stringify(body), signal };
      const reply = await gateway(new Request(`http://${GATEWAY_HOST}${path}`, init));
      return { status: reply.status, headers: Object.fromEntries(reply.headers), text: await reply.text() };
    }
    const pause = (ms: number) => sleep(ms, undefined, { signal });
    const result = await runSession(await (await file("job.json")).json(), connectGateway(post, pause));
    signal.throwIfAborted();
    await file("result.json", { method: "PUT", body: JSON.stringify(result) });
    await file(".exited", { method: "PUT", body: "" });
    return 0;
  }

  async function fetch(request: Request): Promise<Response> {
    const { pathname, search } = new URL(request.url);
    const running = sessions.get(search);
    if (running && pathname.startsWith("/exit/")) return Response.json(await running.exitCode);
    if (pathname === "/destroy") running?.life.abort();
    const command = pathname === "/exec" && (await request.clone().json());
    if (!command || !command.argv.includes(SESSION)) return host.fetch(request);
    const life = new AbortController();
    const exitCode = session(search, command.env.RUN_TOKEN, life.signal).catch((error) =>
      life.signal.aborted ? KILLED : Promise.reject(error),
    );
    sessions.set(search, { life, exitCode });
    return Response.json(0);
  }

  function close(): Promise<void> {
    for (const { life } of sessions.values()) life.abort();
    return host.close();
  }
  return { ...host, fetch, close };
}
