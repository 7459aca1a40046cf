import {
  and,
  count,
  desc,
  getTableColumns,
  getTableName,
  lt,
  type Placeholder,
  type Query,
  type SQL,
  sql,
} from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { DrizzleD1Database } from "drizzle-orm/d1";
import type { SelectResultFields } from "drizzle-orm/query-builders/select.types";
import type { SelectedFieldsFlat, SQLiteColumn, SQLiteTable, SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import { applyOnce } from "./apply-once.ts";
import { brokenPosition, checksOf, MAX_PARAMETERS, statementOf } from "./preconditions.ts";

export type OwnedTable = SQLiteTable & { seq: SQLiteColumn; ownerId: SQLiteColumn };
export type Database = DrizzleD1Database & { $client: D1Database };
export type Statement = Query;
export type NewRow<T extends OwnedTable> = Omit<T["$inferInsert"], "seq" | "ownerId">;

interface Selection {
  where?: SQL;
  orderBy?: SQL | SQLiteColumn;
  groupBy?: SQLiteColumn[];
  limit?: number;
}

interface Paging {
  /** The `next` of the page before. */
  cursor?: number;
  limit: number;
}

/** A parameter holds at most 2 MB, and a character takes up to 3 bytes. */
const MAX_JSON_LENGTH = 300_000;

function* jsonArraysOf(rows: object[]): Generator<string> {
  let items = "";
  for (const row of rows) {
    items += `,${JSON.stringify(row)}`;
    if (items.length < MAX_JSON_LENGTH) continue;
    yield `[${items.slice(1)}]`;
    items = "";
  }
  if (items) yield `[${items.slice(1)}]`;
}

interface Reader {
  select: SQL;
  rowOf(this: void, values: unknown[]): Record<string, unknown>;
}

const readers = new WeakMap<OwnedTable, Reader>();

function readerOf(table: OwnedTable): Reader {
  const known = readers.get(table);
  if (known) return known;
  const columns = Object.entries(getTableColumns(table));
  const list = sql.join(
    columns.map(([, column]) => column),
    sql`, `,
  );
  const reader: Reader = {
    select: sql.raw(statementOf(sql`select ${list} from ${table}`).sql),
    rowOf(values) {
      const row: Record<string, unknown> = {};
      for (const [n, [field, column]] of columns.entries())
        row[field] = values[n] === null ? null : column.mapFromDriverValue(values[n]);
      return row;
    },
  };
  readers.set(table, reader);
  return reader;
}

/** One owner's rows. Every query is scoped here, so no caller can forget to. Writes are built here and run by `batch`. */
export class Store {
  readonly #db: Database;
  readonly #owner: string | Placeholder;

  constructor(db: Database, owner: string | Placeholder) {
    this.#db = db;
    this.#owner = owner;
  }

  #own(table: OwnedTable, where?: SQL): SQL | undefined {
    // Untold, SQLite takes an owner to have ten rows, and would rather read them all than use a better index.
    const owned = sql`likelihood(${table.ownerId} = ${this.#owner}, 0.01)`;
    // The brackets keep an `or` in raw SQL from escaping the owner's scope.
    return and(owned, where && sql`(${where})`);
  }

  /** A query that runs when it is awaited. */
  #query(table: OwnedTable, fields: SelectedFieldsFlat, selection: Selection) {
    const query = this.#db.select(fields).from(table).where(this.#own(table, selection.where)).$dynamic();
    if (selection.groupBy) query.groupBy(...selection.groupBy);
    if (selection.orderBy) query.orderBy(selection.orderBy);
    if (selection.limit !== undefined) query.limit(selection.limit);
    return query;
  }

  async pick<F extends SelectedFieldsFlat>(
    table: OwnedTable,
    fields: F,
    selection: Selection = {},
  ): Promise<SelectResultFields<F>[]> {
    return (await this.#query(table, fields, selection)) as SelectResultFields<F>[];
  }

  /** A `pick` that is asked so often that its SQL is built only once. `values` fill its placeholders. */
  static prepared<F extends SelectedFieldsFlat>(
    table: OwnedTable,
    build: (store: Store) => { fields: F } & Selection,
  ): (db: Database, values: { owner: string } & Record<string, unknown>) => Promise<SelectResultFields<F>[]> {
    const queries = new WeakMap<Database, { all(values: Record<string, unknown>): Promise<unknown> }>();
    const prepare = (store: Store) => {
      const { fields, ...selection } = build(store);
      return store.#query(table, fields, selection).prepare();
    };
    return async (db, values) => {
      const query = queries.get(db) ?? prepare(new Store(db, sql.placeholder("owner")));
      queries.set(db, query);
      return (await query.all(values)) as SelectResultFields<F>[];
    };
  }

  /** Whole rows. Most queries are of this kind, so what depends only on the table is worked out once. */
  async all<T extends OwnedTable>(table: T, selection: Omit<Selection, "groupBy"> = {}): Promise<T["$inferSelect"][]> {
    const { select, rowOf } = readerOf(table);
    const { where, orderBy, limit } = selection;
    const query = sql`${select} where ${this.#own(table, where)}`;
    if (orderBy) query.append(sql` order by ${orderBy}`);
    if (limit !== undefined) query.append(sql` limit ${limit}`);
    return (await this.#db.values(query)).map(rowOf);
  }

  async one<T extends OwnedTable>(
    table: T,
    where?: SQL,
    orderBy?: SQL | SQLiteColumn,
  ): Promise<T["$inferSelect"] | undefined> {
    return (await this.all(table, { where, orderBy, limit: 1 }))[0];
  }

  async count(table: OwnedTable, where?: SQL): Promise<number> {
    const [row] = await this.pick(table, { rows: count() }, { where });
    return row?.rows ?? 0;
  }

  /** Newest first. A page costs the same however far back it lies. */
  async page<T extends OwnedTable>(
    table: T,
    paging: Paging,
    where?: SQL,
  ): Promise<{ items: T["$inferSelect"][]; next: number | null }> {
    const rows = await this.all(table, {
      where: and(where, paging.cursor === undefined ? undefined : lt(table.seq, paging.cursor)),
      orderBy: desc(table.seq),
      limit: paging.limit + 1,
    });
    const items = rows.slice(0, paging.limit);
    return { items, next: rows.length > items.length ? Number(items.at(-1)?.seq) : null };
  }

  /** A subquery, for use inside a condition. */
  select(table: OwnedTable, value: SQL | SQLiteColumn, where?: SQL): SQL {
    return sql`(select ${value} from ${table} where ${this.#own(table, where)})`;
  }

  /** A subquery for a value of the newest matching row. */
  newest(table: OwnedTable, value: SQLiteColumn, where?: SQL): SQL {
    return sql`(select ${value} from ${table} where ${this.#own(table, where)} order by ${desc(table.seq)} limit 1)`;
  }

  exists(table: OwnedTable, where?: SQL): SQL {
    return sql`exists ${this.select(table, sql`1`, where)}`;
  }

  /** Adds rows, however many. A row whose unique key exists is left as it is, or gets `otherwise`. */
  insert<T extends OwnedTable>(
    table: T,
    rows: NewRow<T> | NewRow<T>[],
    otherwise?: { key: SQLiteColumn[]; set: SQLiteUpdateSetSource<T> },
  ): Statement[] {
    const values = (Array.isArray(rows) ? rows : [rows]).map(
      (row) => ({ ...row, ownerId: this.#owner }) as T["$inferInsert"],
    );
    const perRow = Object.keys(getTableColumns(table)).length;
    const size = Math.max(1, Math.floor((MAX_PARAMETERS - (otherwise ? perRow : 0)) / perRow));
    return Array.from({ length: Math.ceil(values.length / size) }, (_, n) => {
      const insert = this.#db.insert(table).values(values.slice(n * size, (n + 1) * size));
      return otherwise
        ? insert.onConflictDoUpdate({ target: [table.ownerId, ...otherwise.key], set: otherwise.set }).toSQL()
        : insert.onConflictDoNothing().toSQL();
    });
  }

  /**
   * Adds or updates thousands of rows in a few statements, each with its rows as one JSON parameter.
   * The rows have the same fields, and a null leaves the stored value as it is.
   */
  merge<T extends OwnedTable>(table: T, key: (keyof NewRow<T> & string)[], rows: NewRow<T>[]): Statement[] {
    const fields = Object.keys(rows[0] ?? {}) as (keyof NewRow<T> & string)[];
    const names = fields.map(toSnakeCase);
    const statement = `insert into ${getTableName(table)} (owner_id, ${names.join(", ")})
      select ?, ${fields.map((_, n) => `value ->> ${n}`).join(", ")} from json_each(?) where true
      on conflict (owner_id, ${key.map(toSnakeCase).join(", ")})
      do update set ${names.map((name) => `${name} = coalesce(excluded.${name}, ${name})`).join(", ")}`;
    const stored = (value: unknown) => (value instanceof Date ? value.getTime() : value);
    const values = rows.map((row) => fields.map((field) => stored(row[field])));
    return [...jsonArraysOf(values)].map((json) => ({ sql: statement, params: [this.#owner, json] }));
  }

  update<T extends OwnedTable>(table: T, set: SQLiteUpdateSetSource<T>, where: SQL | undefined): Statement {
    return this.#db.update(table).set(set).where(this.#own(table, where)).toSQL();
  }

  delete(table: OwnedTable, where: SQL | undefined): Statement {
    return this.#db.delete(table).where(this.#own(table, where)).toSQL();
  }

  /** Runs the statements as one transaction if all conditions hold. Otherwise gives the position of the first that does not. */
  async batch(conditions: SQL[], statements: Statement[]): Promise<number | undefined> {
    const queries = [...checksOf(this.#owner, conditions), ...statements];
    try {
      if (queries.length > 0) await applyOnce(this.#db.$client, this.#owner, queries);
    } catch (error) {
      const position = brokenPosition(error);
      if (position === undefined) throw error;
      return position;
    }
  }
}

/** `column in (…)` for any number of values, as one bound parameter. */
export function among(column: SQLiteColumn | SQL, values: readonly (string | number)[]): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
}

/** Marks a condition that few rows meet, so that SQLite uses its index even in an `or`, or if it then has to sort. */
export function rarely(condition: SQL): SQL {
  return sql`unlikely(${condition})`;
}

/** Whether a column that holds a JSON array has this value. */
export function holds(column: SQLiteColumn, value: string): SQL {
  return sql`exists (select 1 from json_each(${column}) where value = ${value})`;
}

/** For an update that adds to a number. */
export function plus(column: SQLiteColumn, amount: number): SQL {
  return sql`${column} + ${amount}`;
}
