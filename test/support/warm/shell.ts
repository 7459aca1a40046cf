import { DurableObject, WorkerEntrypoint } from "cloudflare:workers";
import unsafe from "workerd:unsafe";
import * as limits from "../../../local/limits.ts";
import { remembering } from "./images.ts";
import { LIMITS_MODULE, type Order, SHELL_HOST } from "./orders.ts";

// Runs in workerd, around the product. Each desk gets the product's modules evaluated anew, so that it inherits no
// variable, while V8 keeps their compiled code.

type Exports = Record<string, any>;
type Evaluate = (module: Exports, require: (name: string) => Exports, send: typeof fetch, log: Console) => void;

interface Product {
  exports: Exports;
  env: Exports;
  /** Whether a queue message was sent while this product ran. */
  sent(message: Message): boolean;
  stop(): void;
}

/** After `stop`, work that is still in flight reaches no binding, no stand-in and no log. */
function load(evaluate: Evaluate, packages: Exports, bindings: Exports, variables: object): Product {
  const loadedAt = Date.now();
  let stopped = false;
  const refuseIfStopped = () => {
    if (stopped) throw new Error("This desk has been closed.");
  };
  const fenced = (binding: Exports) =>
    new Proxy(binding, {
      get(target, name: string) {
        refuseIfStopped();
        return typeof target[name] === "function" ? (...args: unknown[]) => target[name](...args) : target[name];
      },
    });
  const send: typeof fetch = async (...args) => {
    refuseIfStopped();
    return fetch(...args);
  };
  const log = new Proxy(console, { get: (target, name) => (stopped ? () => {} : Reflect.get(target, name)) });
  const module = { exports: {} };
  evaluate(module, (name) => packages[name], send, log);
  const all = Object.entries({ ...bindings, IMAGES: remembering(bindings.IMAGES) });
  const env = Object.fromEntries(all.map(([name, binding]) => [name, fenced(binding)]));
  return {
    exports: module.exports,
    env: { ...env, ...variables },
    sent: ({ timestamp }) => !stopped && timestamp.getTime() >= loadedAt,
    stop: () => void (stopped = true),
  };
}

export function shellAround(evaluate: Evaluate, modules: Exports) {
  // The limits patch the prototypes of the bindings, which may happen only once.
  const all = Object.entries({ ...modules, [LIMITS_MODULE]: limits });
  const packages = Object.fromEntries(all.map(([name, exports]) => [name, { ...exports, __esModule: true }]));
  let product: Product;

  async function obey(order: Order, bindings: Exports): Promise<void> {
    product?.stop();
    if (order.to === "start") product = load(evaluate, packages, bindings, order.variables);
    // At a start too, since an alarm may have woken an object of the stopped product.
    await (order.to === "wipe" ? unsafe.deleteAllDurableObjects() : unsafe.abortAllDurableObjects());
  }

  const handler = (name: string) => (event: unknown, _env: unknown, ctx: ExecutionContext) =>
    product.exports.default[name](event, product.env, ctx);

  /** workerd tells what an export is by its base class, and then uses whatever the constructor returns. */
  const standingFor = (Base: object, name: string) =>
    Object.setPrototypeOf(function (ctx: unknown) {
      return new product.exports[name](ctx, product.env);
    }, Base);

  return {
    durableObject: (name: string) => standingFor(DurableObject, name),
    entrypoint: (name: string) => standingFor(WorkerEntrypoint, name),
    handlers: {
      scheduled: handler("scheduled"),
      // Miniflare's queues are in memory, and outlast both orders.
      async queue(batch: MessageBatch, bindings: Exports, ctx: ExecutionContext): Promise<void> {
        const messages = batch.messages.filter(product.sent);
        if (messages.length === 0) return;
        const own = {
          queue: batch.queue,
          messages,
          ackAll: batch.ackAll.bind(batch),
          retryAll: batch.retryAll.bind(batch),
        };
        await handler("queue")(own, bindings, ctx);
      },
      email: handler("email"),
      async fetch(request: Request, bindings: Exports, ctx: ExecutionContext): Promise<Response> {
        if (new URL(request.url).hostname !== SHELL_HOST) return handler("fetch")(request, bindings, ctx);
        await obey(await request.json(), bindings);
        return new Response(null, { status: 204 });
      },
    },
  };
}
