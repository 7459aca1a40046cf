import { openContext } from "../core/base/context.ts";
import { logError } from "../core/base/log.ts";
import type { Ports } from "../core/base/ports.ts";
import { deliver } from "../core/outbox/deliver.ts";
import { reportDeadLetter } from "../core/runs/dead-letters.ts";
import { guardName } from "../durable-objects/task-guard.ts";
import type { Env, WakeMessage } from "./env.ts";

async function handle(env: Env, ports: Ports, queue: string, { owner, ...wake }: WakeMessage): Promise<unknown> {
  if (queue.endsWith("-dead")) return reportDeadLetter(await openContext(ports, owner), wake);
  if (wake.to === "outbox") return deliver(await openContext(ports, owner), wake.id);
  return env.TASK_GUARD.getByName(guardName(owner, wake.task)).look();
}

/** Consumes every queue. Long work is handed to a TaskGuard, and one message's failure retries that message alone. */
export async function consume(batch: MessageBatch<WakeMessage>, env: Env, ports: Ports): Promise<void> {
  const settle = (message: Message<WakeMessage>) =>
    handle(env, ports, batch.queue, message.body).catch((error: unknown) => {
      logError(batch.queue, error, message.body);
      message.retry({ delaySeconds: Math.min(message.attempts - 1, 10) ** 2 });
    });
  await Promise.all(batch.messages.map(settle));
}
