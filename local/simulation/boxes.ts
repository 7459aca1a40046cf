import { PRESS, WORK } from "../../durable-objects/sandbox-programs.ts";
import { type BoxHost, type BoxHostOptions, startBoxHost } from "../boxes/box-host.ts";
import type { Gateway } from "../boxes/gateway-socket.ts";
import type { Command } from "../boxes/launchers.ts";
import { quickBuild } from "./quick-build.ts";

interface BoxRules {
  /** Whether a release is built by the real program. */
  astro(): boolean;
  /** Asked at each call that a sandbox makes to the gateway. */
  kills(): boolean;
}

/** The box host, with the quick builder in place of the site build, and sandboxes that can be killed in mid-call. */
export async function startSimulatedBoxes(options: BoxHostOptions, rules: BoxRules): Promise<BoxHost> {
  const call = (box: string, method: string, path: string, body?: string) =>
    host.fetch(new Request(`http://box-host/${path}?${new URLSearchParams({ box }).toString()}`, { method, body }));

  const gateway: Gateway = async (request) => {
    const response = await options.gateway(request);
    if (rules.kills()) for (const box of host.running()) await call(box, "POST", "destroy");
    return response;
  };
  const host = await startBoxHost({ ...options, gateway });

  async function buildQuickly(box: string, { env }: Command): Promise<void> {
    const file = (name: string) => `file/${encodeURIComponent(`${WORK}/${name}`)}`;
    const snapshot = await call(box, "GET", file("snapshot.ndjson"));
    if (!snapshot.ok) return;
    const result = await quickBuild(await snapshot.text(), env.RUN_TOKEN ?? "", gateway);
    await call(box, "PUT", file("result.json"), JSON.stringify(result));
    await call(box, "PUT", file(".exited"), result.log);
  }

  async function fetch(request: Request): Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== "/exec" || rules.astro()) return host.fetch(request);
    const box = searchParams.get("box") ?? "";
    const command = await request.json<Command>();
    if (!command.argv.includes(PRESS)) return call(box, "POST", "exec", JSON.stringify(command));
    await buildQuickly(box, command);
    return call(box, "POST", "exec", JSON.stringify({ ...command, argv: ["true"] }));
  }

  return { ...host, fetch };
}
