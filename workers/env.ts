import type { Config, Ports, Wake } from "../core/base/ports.ts";
import type { Sandbox } from "../durable-objects/sandbox.ts";
import type { TaskGuard } from "../durable-objects/task-guard.ts";
import type { Watchdog } from "../durable-objects/watchdog.ts";

export type WakeMessage = Wake & { owner: string };

/** The bindings of wrangler.toml. */
export interface Env extends Config {
  DB: D1Database;
  FILES: R2Bucket;
  IMAGES: ImagesBinding;
  EMAIL?: SendEmail;
  RUNS: Queue<WakeMessage>;
  PUBLISH: Queue<WakeMessage>;
  OUTBOX: Queue<WakeMessage>;
  TASK_GUARD: DurableObjectNamespace<TaskGuard<Env>>;
  WATCHDOG: DurableObjectNamespace<Watchdog<Env>>;
  SANDBOX: DurableObjectNamespace<Sandbox>;
}

/** Every Hono app here is handed the ports as its environment. */
export type WithPorts = { Bindings: Ports };
