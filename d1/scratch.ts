import type { Contents } from "./schema/transfer.ts";
import { stageSnapshot, type Table } from "./snapshot.ts";
import { DERIVED } from "./swap.ts";

type Row = Record<string, SqlStorageValue>;

/** As much of a Durable Object's SQLite as is needed. */
export interface Sqlite {
  exec(query: string, ...values: unknown[]): { toArray(): Row[]; raw(): Iterable<SqlStorageValue[]> };
}

/** A part goes into D1 as one value, and a value may have 2 MB. */
export const PART_BYTES = 1_000_000;

const LINE = `'["' || table_name || '",' || data || ']'`;

/**
 * A private database through which every backup passes. It gets the schema that the backup was taken from, then the
 * backup's rows, then the later migrations as they are. So a migration converts a backup just as it converted D1.
 * Each method can be called again after a crash.
 */
export class Scratch {
  readonly #sqlite: Sqlite;
  readonly #migrations: string[];

  constructor(sqlite: Sqlite, migrations: string[]) {
    this.#sqlite = sqlite;
    this.#migrations = migrations;
  }

  #run(query: string, ...values: unknown[]): Row[] {
    return this.#sqlite.exec(query.trim(), ...values).toArray();
  }

  #tables(): string[] {
    // A full-text index comes first, since it takes its own tables with it.
    const query = `select name from sqlite_master where type = 'table' and name not glob '_*' and name not glob 'sqlite_*'
      order by sql not like 'create virtual%'`;
    return this.#run(query).map(({ name }) => name as string);
  }

  clear(): void {
    for (const name of this.#tables()) this.#run(`drop table if exists "${name}"`);
  }

  /** Starts anew with the schema of the first `applied` migrations. Gives the tables and columns that this schema lacks. */
  open(applied: number, contents: Contents): string[] {
    this.clear();
    for (const script of this.#migrations.slice(0, applied)) this.#run(script);
    const tables = this.#tables();
    return Object.entries(contents).flatMap(([table, { columns }]) => {
      if (!tables.includes(table)) return [table];
      const present = this.#run(`pragma table_info("${table}")`).map(({ name }) => name);
      return columns.filter((column) => !present.includes(column)).map((column) => `${table}.${column}`);
    });
  }

  /** Starts anew with the present schema and no rows, for other work than a backup's. */
  empty(): Sqlite {
    this.open(this.#migrations.length, {});
    return this.#sqlite;
  }

  /** Adds a part, which is a JSON array of `[table, row]`. `contents` has passed `open`. */
  add(owner: string, contents: Contents, part: string): void {
    const inPart = this.#run("select distinct value ->> 0 as name from json_each(?)", part).map(({ name }) => name);
    for (const [table, { columns }] of Object.entries(contents)) {
      if (DERIVED.includes(table) || !inPart.includes(table)) continue;
      this.#run(
        `insert or ignore into "${table}" (owner_id, ${columns.map((column) => `"${column}"`).join(", ")})
          select ?, ${columns.map((column) => `value ->> '$[1].${column}'`).join(", ")}
          from json_each(?) where value ->> 0 = '${table}'`,
        owner,
        part,
      );
    }
  }

  /** Applies the remaining migrations and divides `tables` into parts. False if the rows are not those that `contents` lists. */
  migrate(owner: string, applied: number, contents: Contents, tables: Table[]): boolean {
    if (this.#tables().includes("migrated_parts")) return true;
    const isWhole = ([table, { rows }]: [string, Contents[string]]) =>
      DERIVED.includes(table) || this.#run(`select count(*) as n from "${table}"`)[0]?.n === rows;
    if (!Object.entries(contents).every(isWhole)) return false;
    for (const script of this.#migrations.slice(applied)) this.#run(script);
    for (const { sql, params } of stageSnapshot(owner, "", tables)) this.#run(sql, ...params);
    // A row that crosses a boundary is a part by itself.
    this.#run(`create table migrated_parts as select min(seq) as first, max(seq) as last
      from (select seq, bytes, sum(bytes) over (order by seq) as total
        from (select seq, octet_length(${LINE}) + 1 as bytes from staged_rows))
      group by (total - bytes) / ${PART_BYTES}, total / ${PART_BYTES} order by 1`);
    return true;
  }

  /** A part of the migrated rows, counted from 0, in the form that `add` takes. Undefined past the last. */
  part(n: number): string | undefined {
    const query = `select ${LINE} as line from migrated_parts join staged_rows on seq between first and last
      where migrated_parts.rowid = ? order by seq`;
    const lines = this.#run(query, n + 1).map(({ line }) => line as string);
    return lines.length > 0 ? `[${lines.join(",")}]` : undefined;
  }
}
