import { cp, glob, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { inject } from "vitest";
import { type Handler, type Runtime, type RuntimeOptions, startRuntime } from "../../../local/runtime.ts";
import { warmModules } from "./modules.ts";
import { type Order, SHELL_HOST } from "./orders.ts";

/** A workerd that serves one desk after another. Starting one, and running its code cold, costs more than most tests do. */
export interface WarmWorkerd {
  /** In place of `startRuntime`. After that runtime's `close`, a further one finds the same state. */
  start(this: void, options: RuntimeOptions): Promise<Runtime>;
  /** Deletes the state, and leaves the process to the next desk. */
  release(): Promise<void>;
}

const idle: WarmWorkerd[] = [];
let modules: ReturnType<typeof warmModules> | undefined;

/** The file of each Durable Object, which D1 and R2 also are, and R2's contents. workerd keeps its own `metadata` open. */
const STORED = ["*/*/[0-9a-f]*.sqlite*", "r2/*/blobs"];

const gone = () => new Response("This desk has been closed.", { status: 502 });

async function launch(): Promise<WarmWorkerd> {
  const home = await mkdtemp(join(inject("runDir"), "workerd-"));
  const [dir, migrated] = [join(home, "state"), join(home, "migrated")];
  let desk: (RuntimeOptions & { closed: Promise<void> }) | undefined;
  // A call that a stand-in never answers would hold up its queue for the next desk.
  const whileOpen =
    (service: "outbound" | "boxHost"): Handler =>
    async (request) =>
      desk ? Promise.race([desk[service](request), desk.closed.then(gone)]) : gone();
  modules ??= warmModules();
  const runtime = await startRuntime({
    dir,
    bindings: {},
    outbound: whileOpen("outbound"),
    boxHost: whileOpen("boxHost"),
    log: (line) => desk?.log(line),
    script: { modules: await modules, compatibilityFlags: ["unsafe_module"] },
  });

  async function order(what: Order): Promise<void> {
    const response = await runtime.fetch(
      new Request(`http://${SHELL_HOST}/`, { method: "POST", body: JSON.stringify(what) }),
    );
    if (!response.ok) throw new Error(`workerd did not ${what.to}: ${await response.text()}`);
  }

  await order({ to: "stop" });
  await cp(dir, migrated, { recursive: true, filter: (path) => !basename(path).startsWith("metadata") });

  let linked: string | undefined;
  const workerd: WarmWorkerd = {
    async start(options) {
      if (linked !== options.dir) {
        await mkdir(dirname(options.dir), { recursive: true });
        await symlink(dir, options.dir);
        linked = options.dir;
      }
      const closed = Promise.withResolvers<void>();
      desk = { ...options, closed: closed.promise };
      await order({ to: "start", variables: options.bindings });
      return {
        ...runtime,
        async close() {
          desk = undefined;
          await order({ to: "stop" });
          closed.resolve();
        },
      };
    },
    async release() {
      await order({ to: "wipe" });
      for await (const path of glob(STORED, { cwd: dir })) await rm(join(dir, path), { recursive: true });
      await cp(migrated, dir, { recursive: true });
      idle.push(workerd);
    },
  };
  return workerd;
}

/** One that no other desk is using. It ends with this process. */
export async function takeWorkerd(): Promise<WarmWorkerd> {
  return idle.pop() ?? launch();
}
