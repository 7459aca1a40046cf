import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "undici";
import { type BenchDesk, openBenchDesk } from "./desk.ts";

const LOOK_EVERY_MS = 5;
/** A full collection every 8 MB. Left alone, V8 lets its heap grow severalfold, and garbage would look as if it were kept. */
const EAGER_COLLECTION = "--gc-global --max-semi-space-size=8";

/** A desk whose Worker can be watched by `peakHeap`. It is slower: time nothing on it. */
export function openWatchedDesk(): Promise<BenchDesk> {
  process.env.MINIFLARE_WORKERD_V8_FLAGS = EAGER_COLLECTION;
  function log(line: string): void {
    if (!line.startsWith("NOSENTRY")) console.error(line);
  }
  return openBenchDesk({ inspect: true, log }).finally(() => delete process.env.MINIFLARE_WORKERD_V8_FLAGS);
}

/** The most MB of heap and buffers that the Worker's own isolate is seen to hold during the work. It is seen whenever it waits. */
export async function peakHeap({ stack }: BenchDesk, work: () => Promise<unknown>): Promise<number> {
  const address = new URL("/core:user:nightdesk", await stack.runtime.miniflare.getInspectorURL());
  const socket = new WebSocket(address, { headers: { origin: "http://localhost" } });
  await once(socket, "open");
  let [peak, working] = [0, true];
  async function watch(): Promise<void> {
    for (; working; await sleep(LOOK_EVERY_MS)) {
      socket.send(JSON.stringify({ id: 1, method: "Runtime.getHeapUsage" }));
      const [{ data }] = await once(socket, "message");
      const { usedSize = 0, backingStorageSize = 0 } = JSON.parse(data).result ?? {};
      peak = Math.max(peak, usedSize + backingStorageSize);
    }
  }
  await Promise.all([watch(), work().finally(() => (working = false))]).finally(() => socket.close());
  return peak / 2 ** 20;
}
