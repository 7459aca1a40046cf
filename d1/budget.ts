import { AsyncLocalStorage } from "node:async_hooks";

const counter = new AsyncLocalStorage<{ statements: number }>();

/** The same database, whose statements `countingStatements` counts. */
export function counted(d1: D1Database): D1Database {
  const prepare: D1Database["prepare"] = (query) => {
    const count = counter.getStore();
    if (count) count.statements++;
    return d1.prepare(query);
  };
  const batch: D1Database["batch"] = (statements) => d1.batch(statements);
  return { prepare, batch } as D1Database;
}

/** Does work that can ask how many statements it has sent, since an invocation may send only 1,000. */
export function countingStatements<T>(work: (sent: () => number) => T): T {
  const count = counter.getStore() ?? { statements: 0 };
  return counter.run(count, () => work(() => count.statements));
}
