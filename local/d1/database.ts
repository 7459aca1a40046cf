import { DurableObject } from "cloudflare:workers";
import { messageOf } from "../../core/base/refusal.ts";
import { type Answer, OBJECT_BINDING, OBJECT_NAME, type Query } from "./protocol.ts";

// The service behind the local D1 binding: a Worker of its own, on workerd's SQLite with its limits and its authorizer.

const onlyReads = ({ sql }: Query) => /^\s*select\b[^;]*$/i.test(sql);

// JSON has no bytes, so they travel as an array of numbers.
const stored = (value: unknown) => (Array.isArray(value) ? new Uint8Array(value).buffer : value);
const sent = (value: unknown) => (value instanceof ArrayBuffer ? [...new Uint8Array(value)] : value);

export class Database extends DurableObject {
  /** Runs one query or several as a transaction. Both are JSON, as on the way to D1. */
  ask(body: string, format: string | null): string {
    return JSON.stringify(this.#answer([JSON.parse(body) as Query | Query[]].flat(), format === "ROWS_AND_COLUMNS"));
  }

  #answer(queries: Query[], asRows: boolean): Answer {
    const { storage } = this.ctx;
    const runAll = () =>
      queries.map(({ sql, params = [] }) => {
        const cursor = storage.sql.exec(sql, ...params.map(stored));
        const columns = cursor.columnNames;
        const rows = Array.from(cursor.raw(), (row) => row.map(sent));
        const asObject = (row: unknown[]) => Object.fromEntries(columns.map((name, n) => [name, row[n]]));
        const meta = { duration: 0, rows_read: cursor.rowsRead, rows_written: cursor.rowsWritten };
        return { success: true as const, results: asRows ? { columns, rows } : rows.map(asObject), meta };
      });
    try {
      return queries.every(onlyReads) ? runAll() : storage.transactionSync(runAll);
    } catch (error) {
      return { success: false, error: messageOf(error) };
    }
  }
}

export type DatabaseEnv = Record<typeof OBJECT_BINDING, DurableObjectNamespace<Database>>;

export default {
  async fetch(request, env) {
    const format = new URL(request.url).searchParams.get("resultsFormat");
    return new Response(await env[OBJECT_BINDING].getByName(OBJECT_NAME).ask(await request.text(), format));
  },
} satisfies ExportedHandler<DatabaseEnv>;
