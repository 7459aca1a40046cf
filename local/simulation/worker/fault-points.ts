import type { Ports } from "../../../core/base/ports.ts";
import { inTurn } from "./durations.ts";
import { present, strikes } from "./present.ts";

/** The share of passes at which a point is tripped. Idle slots make most of all writes, so theirs is kept low. */
const SHARES = { bookkeeping: 0.002, write: 0.02, call: 0.03 };
const BOOKKEEPING = ["owners", "runs", "watches"];
const WRITTEN_TABLE = /^\s*(?:insert into|update|delete from) "?(?!broken_preconditions|applied_batches)(\w+)/i;

const evictions = new WeakMap<Ports, () => void>();

/** Has a crash at one of these ports' fault points evict the Durable Object that holds them. */
export function evictOnCrash(ports: Ports, evict: () => void): void {
  evictions.set(ports, evict);
}

function tablesOf(statements: D1PreparedStatement[]): string[] {
  const written = statements.flatMap((one) => WRITTEN_TABLE.exec(Reflect.get(one, "statement"))?.[1] ?? []);
  return [...new Set(written)].sort();
}

/** The same object with some methods replaced. A binding's methods work only on the binding itself. */
function replacing<T extends object>(target: T, methods: Partial<T>): T {
  const get = (_: T, name: string) =>
    Reflect.get(methods, name) ?? (Reflect.get(target, name) as () => unknown).bind(target);
  return new Proxy(target, { get });
}

/**
 * The same ports with a named fault point before and after every write and outside call. A point fails once, loses its
 * connection, which D1 and R2 try again after, or crashes the process: then no catch block gets to write or send anything.
 */
export function withFaultPoints(real: Ports): Ports {
  let crashedAt: number | undefined;

  function pass(point: string, share: number): void {
    if (strikes(`crash ${point}`, share / 2)) {
      crashedAt = present.now;
      evictions.get(ports)?.();
    }
    if (crashedAt === present.now || strikes(`error ${point}`, share / 2)) throw new Error(`Simulated fault ${point}`);
    if (strikes(`lost connection ${point}`, share / 2))
      throw new Error(`Simulated fault ${point}: Network connection lost.`);
  }

  async function around<T>(name: string, share: number, act: () => Promise<T>): Promise<T> {
    pass(`before ${name}`, share);
    const result = await act();
    pass(`after ${name}`, share);
    return result;
  }
  const step = <T>(name: string, share: number, act: () => Promise<T>) => inTurn(() => around(name, share, act));

  const { bucket, boxes, email } = real;
  const d1 = real.db.$client;
  const ports: Ports = {
    ...real,
    // Every change goes through the client's `batch`. The rest of the handle is shared, since it is slow to warm up.
    db: Object.assign(Object.create(real.db), {
      $client: replacing(d1, {
        batch<T>(statements: D1PreparedStatement[]) {
          const tables = tablesOf(statements);
          const share = tables.every((table) => BOOKKEEPING.includes(table)) ? SHARES.bookkeeping : SHARES.write;
          const run = () => d1.batch<T>(statements);
          return tables.length === 0 ? run() : step(`writing ${tables.join(", ")}`, share, run);
        },
      }),
    }),
    bucket: replacing(bucket, {
      put: (key, value, options) => step("storing a file", SHARES.write, () => bucket.put(key, value, options)),
      delete: (keys) => step("deleting a file", SHARES.write, () => bucket.delete(keys)),
    }),
    boxes: { ...boxes, run: (id, job) => around(`running ${job.program}`, SHARES.call, () => boxes.run(id, job)) },
    email: email && {
      send: (mail: object) => step("sending a mail", SHARES.call, () => email.send(mail as EmailMessage)),
    },
    fetch(input, init) {
      const { hostname } = new URL(input instanceof Request ? input.url : input);
      return step(`calling ${hostname}`, SHARES.call, () => real.fetch(input, init));
    },
  };
  return ports;
}
