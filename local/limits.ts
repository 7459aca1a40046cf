import { AsyncLocalStorage } from "node:async_hooks";
import type { Env } from "../workers/env.ts";
import { askDatabase } from "./d1/direct.ts";
import type { Answer } from "./d1/protocol.ts";
import { unreliably } from "./lost-writes.ts";
import { LIMITS, type Usage } from "./usage.ts";

// workerd by itself lets an invocation make any number of calls, and stores a value of any size.

type Method = (this: unknown, ...args: never[]) => unknown;
/** Every query passes through here. Only at this level does `raw()`, which Drizzle reads with, tell its rows. */
type Send = (endpoint: string, sql: string | string[], params: unknown[], format: string) => Promise<Answer>;

const present = new AsyncLocalStorage<Usage>();
let recorded: Usage[] | undefined;
let watching = false;

export function countSubrequest(): void {
  const usage = present.getStore();
  if (usage && ++usage.subrequests > LIMITS.subrequests) throw new Error(`Too many subrequests in ${usage.invocation}`);
}

function countQuery(statements: number, values: unknown[]): void {
  if (values.some((value) => typeof value === "string" && Buffer.byteLength(value) > LIMITS.rowBytes))
    throw new Error("D1_ERROR: string or blob too big: SQLITE_TOOBIG");
  const usage = present.getStore();
  if (!usage) return;
  usage.statements += statements;
  if (++usage.queries > LIMITS.queries) throw new Error(`Too many queries in ${usage.invocation}`);
  countSubrequest();
}

function watchQueries(db: D1Database): void {
  const session: { _send: Send } = Object.getPrototypeOf(db.withSession());
  session._send = async (_endpoint, sql, params, format) => {
    const statements = [sql].flat();
    countQuery(statements.length, params.flat());
    const ask = () => askDatabase(sql, params, format);
    const writes = present.getStore() && statements.some((text) => /^\s*(insert|update|delete)/.test(text));
    const answer = await (writes ? unreliably("D1", () => [sql, params], ask) : ask());
    const rowsRead = recorded && present.getStore()?.rowsRead;
    const results = Array.isArray(answer) ? answer : [];
    if (rowsRead)
      for (const [n, text] of statements.entries())
        rowsRead[text] = (rowsRead[text] ?? 0) + (results[n]?.meta.rows_read ?? 0);
    return answer;
  };
}

function watchCalls(binding: object, names: string[]): void {
  const methods: Record<string, Method> = Object.getPrototypeOf(binding);
  for (const name of names) {
    const method = methods[name];
    methods[name] = async function (...args) {
      countSubrequest();
      const call = async () => method?.apply(this, args);
      // An upload cannot be read a second time, so its client gets the error.
      const writes = name === "delete" || (name === "put" && !/\/uploads\//.test(String(args[0])));
      return writes ? unreliably("R2", () => [name, args[0]], call) : call();
    };
  }
}

/** Does the work as one invocation, which fails where it would on Cloudflare. */
export function limited<T>(env: Env, invocation: string, work: () => T): T {
  if (!watching) {
    watchQueries(env.DB);
    watchCalls(env.FILES, ["head", "get", "put", "delete", "list"]);
    watchCalls(env.RUNS, ["send", "sendBatch"]);
    watching = true;
  }
  const usage = { invocation, queries: 0, statements: 0, subrequests: 0, rowsRead: {} };
  recorded?.push(usage);
  return present.run(usage, work);
}

/** The Worker's side of `usageDuring`. */
export function answerUsage({ method }: Request): Response {
  const soFar = recorded ?? [];
  recorded = method === "PUT" ? [] : undefined;
  return Response.json(soFar);
}
