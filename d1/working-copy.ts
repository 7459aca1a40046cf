import { openDatabase } from "./deployment.ts";
import { repeating } from "./repeat.ts";
import type { Sqlite } from "./scratch.ts";
import type { Database } from "./store.ts";

type Value = SqlStorageValue;

interface Query {
  sql: string;
  params: unknown[];
}

const ROWS_AT_ONCE = 500;
/** Keeps the copying below a quarter of an invocation's queries. */
export const MAX_COPIED_ROWS = 100_000;
/** Logs that work adds to without reading them. The copy starts them empty. */
const LOGS = ["applied_batches", "audit", "charges", "steps"];
/** Work asks only about its recent runs. */
const RECENT_ROWS: Record<string, number> = { runs: 5000 };

const IS_READ = /^\s*select\b/i;
const TARGET = /\b(?:into|update|delete from)\s+"?(\w+)/i;
const NAMED = /\b(?:from|join|into|update)\s+"?(\w+)/gi;

/**
 * One owner's rows, to be changed at will. Nothing but a `select` ever reaches the original. A table is copied when a
 * statement first changes it, or reads it together with one that was changed. A full-text index is read as it is.
 */
export class WorkingCopy {
  readonly db: Database;
  /** How many rows were added, changed or deleted, by table. */
  readonly changes = new Map<string, number>();
  readonly #original: D1Database;
  readonly #local: Sqlite;
  readonly #owner: string;
  readonly #tables: string[];
  readonly #indexes: string[];
  readonly #copies = new Map<string, Promise<void>>();
  #copiedRows = 0;

  /** `local` has the schema and no rows. */
  constructor(original: Database, local: Sqlite, owner: string) {
    this.#original = original.$client;
    this.#local = local;
    this.#owner = owner;
    this.#tables = this.#names("type = 'table' and sql like '%owner_id%' and sql not like 'create virtual%'");
    this.#indexes = this.#names("sql like 'create virtual%'");
    // The others keep totals, and would count each row that is copied.
    for (const name of this.#names("type = 'trigger' and tbl_name != 'broken_preconditions'"))
      local.exec(`drop trigger "${name}"`);
    this.db = openDatabase(this.#client());
  }

  #names(where: string): string[] {
    return [...this.#local.exec(`select name from sqlite_master where ${where}`).raw()].flat() as string[];
  }

  #client(): D1Database {
    const statement = (sql: string, params: unknown[] = []) => ({
      sql,
      params,
      bind: (...values: unknown[]) => statement(sql, values),
      raw: async () => {
        if (await this.#isLocal({ sql, params })) return [...this.#local.exec(sql, ...params).raw()];
        return this.#fromOriginal({ sql, params }).raw();
      },
      all: () => this.#run({ sql, params }),
    });
    const batch = async (queries: Query[]) => {
      // All is copied first, so that no other batch can come between this one's preconditions and its writes.
      const local = await Promise.all(queries.map((query) => this.#isLocal(query)));
      return Promise.all(queries.map(async (query, n) => (local[n] ? this.#runLocally(query) : this.#run(query))));
    };
    return { prepare: statement, batch } as unknown as D1Database;
  }

  #fromOriginal({ sql, params }: Query): D1PreparedStatement {
    if (!IS_READ.test(sql)) throw new Error("A working copy only reads its original.");
    return this.#original.prepare(sql).bind(...params);
  }

  async #run(query: Query): Promise<{ results: unknown[] }> {
    return (await this.#isLocal(query)) ? this.#runLocally(query) : this.#fromOriginal(query).all();
  }

  #runLocally({ sql, params }: Query): { results: unknown[] } {
    const results = this.#local.exec(sql, ...params).toArray();
    const table = IS_READ.test(sql) ? undefined : TARGET.exec(sql)?.[1];
    if (table) {
      const [rows] = [...this.#local.exec("select changes()").raw()].flat();
      this.changes.set(table, (this.changes.get(table) ?? 0) + Number(rows));
    }
    return { results };
  }

  /** Whether a statement has to run on the copy. If so, all that it names is there afterwards. */
  async #isLocal({ sql }: Query): Promise<boolean> {
    const named = [...sql.matchAll(NAMED)].map(([, name = ""]) => name);
    const searches = named.some((name) => this.#indexes.includes(name));
    if (IS_READ.test(sql) && (searches || !named.some((name) => this.changes.get(name)))) return false;
    for (const table of named.filter((name) => this.#tables.includes(name) && !LOGS.includes(name))) {
      if (!this.#copies.has(table)) this.#copies.set(table, this.#copy(table));
      await this.#copies.get(table);
    }
    return true;
  }

  async #copy(table: string): Promise<void> {
    const columns = [...this.#local.exec(`select name from pragma_table_info('${table}')`).raw()].flat() as string[];
    const list = columns.map((name) => `"${name}"`).join(", ");
    const insert = `insert or replace into "${table}" (${list}) values (${columns.map(() => "?").join(", ")})`;
    const sql = `select ${list}, rowid from "${table}" where owner_id = ? and rowid < ? order by rowid desc limit ${ROWS_AT_ONCE}`;
    let before = Number.MAX_SAFE_INTEGER;
    for (let left = RECENT_ROWS[table] ?? Infinity; left > 0; left -= ROWS_AT_ONCE) {
      const rows = await repeating(() => this.#fromOriginal({ sql, params: [this.#owner, before] }).raw<Value[]>());
      this.#copiedRows += rows.length;
      if (this.#copiedRows > MAX_COPIED_ROWS)
        throw new Error(`This work needs more than ${MAX_COPIED_ROWS} rows, which are too many to copy.`);
      for (const row of rows) this.#local.exec(insert, ...row.slice(0, -1));
      if (rows.length < ROWS_AT_ONCE) return;
      before = Number(rows.at(-1)?.at(-1));
    }
  }
}
