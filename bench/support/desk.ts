import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "../../cli/client.ts";
import { seed } from "../../cli/main-job.ts";
import { type ProjectFile, projectFiles } from "../../cli/project.ts";
import { askSql } from "../../local/sql.ts";
import { FIRST_OWNER, type Stack, type StackOptions, startStack } from "../../local/stack.ts";
import { until } from "./timing.ts";

export const ROOT = join(import.meta.dirname, "../..");

export interface BenchDesk extends AsyncDisposable {
  dir: string;
  stack: Stack;
  /** Calls operations with a token, and as the person in the cockpit. */
  token: Client;
  person: Client;
  sql<Row>(this: void, query: string, ...values: unknown[]): Promise<Row[]>;
}

export interface BenchDeskOptions extends Partial<Omit<StackOptions, "dir">> {
  /** Added to the shipped documents, or replacing them. */
  documents?: ProjectFile[];
}

export function scratchFolder(): ReturnType<typeof mkdtempDisposable> {
  return mkdtempDisposable(join(tmpdir(), "nightdesk-bench-"));
}

/** The local stack in a scratch folder, with one owner and the shipped documents. Open it with `await using`. */
export async function openBenchDesk({ documents = [], ...options }: BenchDeskOptions = {}): Promise<BenchDesk> {
  await using opened = new AsyncDisposableStack();
  const { path: dir } = opened.use(await scratchFolder());
  const stack = await startStack({ log: console.error, ...options, dir });
  opened.defer(() => stack.close());
  const client = (asPerson: boolean) => new Client({ url: stack.url, dir, owner: FIRST_OWNER, asPerson });
  const [token, person] = [client(false), client(true)];
  const shipped = (await projectFiles(ROOT)).filter(({ path }) => !documents.some((own) => own.path === path));
  await seed(token, person, [...shipped, ...documents]);
  const kept = opened.move();
  return {
    dir,
    stack,
    token,
    person,
    sql: (query, ...values) => askSql(stack.runtime.fetch, query, values),
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}

const BUSY = `select 1 from runs where due_at is not null and (state = 'running' or (code is null and not_before <= ?))
  union all select 1 from outbox where due_at is not null and (state = 'attempting' or reason is null) limit 1`;

/** Waits until no run and no effect is under way. */
export function comeToRest({ sql, stack }: BenchDesk): Promise<void> {
  return until(async () => (await sql(BUSY, stack.now().getTime())).length === 0, 25);
}
