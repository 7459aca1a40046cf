import { PRESS, WORK } from "../../durable-objects/sandbox-programs.ts";
import { type BoxHost, type BoxHostOptions, startBoxHost } from "../boxes/box-host.ts";
import type { Command } from "../boxes/launchers.ts";
import { endingQuietly, listen } from "../edge.ts";
import { quickBuild } from "./quick-build.ts";

const PASSED_ON = /^(authorization|content-type)$/;

interface BoxRules {
  /** Whether a release is built by the real program. */
  astro(): boolean;
  /** Asked at each call that a sandbox makes to the gateway. */
  kills(): boolean;
  /** Told of each program that is started, with its run's owner. */
  started(owner: string): void;
}

/** The box host, with the quick builder in place of the site build, and sandboxes that can be killed in mid-call. */
export async function startSimulatedBoxes(options: BoxHostOptions, rules: BoxRules): Promise<BoxHost> {
  const call = (box: string, method: string, path: string, body?: string) =>
    host.fetch(new Request(`http://box-host/${path}?${new URLSearchParams({ box }).toString()}`, { method, body }));

  const gateway = await listen(0, async ({ url, method, headers, body, signal }) => {
    const { pathname, search } = new URL(url);
    const init = {
      method,
      headers: [...headers].filter(([name]) => PASSED_ON.test(name)),
      body,
      signal,
      duplex: "half",
    };
    const response = await globalThis.fetch(options.gatewayUrl + pathname + search, init as RequestInit);
    if (rules.kills()) for (const box of host.running()) await call(box, "POST", "destroy");
    return new Response(response.body && endingQuietly(response.body), response);
  });
  const host = await startBoxHost({ ...options, gatewayUrl: gateway.url });

  async function buildQuickly(box: string, { env }: Command): Promise<void> {
    const file = (name: string) => `file/${encodeURIComponent(`${WORK}/${name}`)}`;
    const snapshot = await call(box, "GET", file("snapshot.ndjson"));
    if (!snapshot.ok) return;
    const result = await quickBuild(await snapshot.text(), env.RUN_TOKEN ?? "", gateway.url);
    await call(box, "PUT", file("result.json"), JSON.stringify(result));
    await call(box, "PUT", file(".exited"), result.log);
  }

  async function fetch(request: Request): Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== "/exec") return host.fetch(request);
    const box = searchParams.get("box") ?? "";
    const command = await request.json<Command>();
    const [owner] = command.env.RUN_TOKEN?.split(".") ?? [];
    if (owner) rules.started(owner);
    if (rules.astro() || !command.argv.includes(PRESS)) return call(box, "POST", "exec", JSON.stringify(command));
    await buildQuickly(box, command);
    return call(box, "POST", "exec", JSON.stringify({ ...command, argv: ["true"] }));
  }

  return { ...host, fetch, close: () => host.close().finally(() => gateway.close()) };
}
