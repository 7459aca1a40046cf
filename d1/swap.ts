import { and, getTableName, or, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { statementOf } from "./preconditions.ts";
import type { Table } from "./snapshot.ts";
import type { OwnedTable, Statement } from "./store.ts";

/** Triggers keep these in step with the rows that are swapped. */
export const DERIVED = ["totals"];
/** Columns that hold a JSON array of another table's `seq`. */
const SEQ_LISTS = [{ table: "releases", column: "items", of: "pages" }];

interface OfTable {
  table: OwnedTable;
  /** What tells one row from another, if not its `id`. Only "rows" can do with a unique index instead. */
  key?: SQLiteColumn[];
}

/**
 * What of a table outlives a restore. All else is replaced by the backup's rows.
 * - `table`: all of it. The backup's rows are not looked at.
 * - `rows`: the present rows stay as they are, and the backup adds those that are missing.
 * - `new rows`: the present rows that the backup lacks stay. The others go back.
 * - `highest`: a row that goes back keeps the higher value in each of these columns.
 */
export type Survivor = OfTable &
  ({ keeps: "table" } | { keeps: "rows" | "new rows"; where?: SQL } | { keeps: "highest"; columns: SQLiteColumn[] });

const nameOf = (column: SQLiteColumn) => toSnakeCase(column.name);
const stagedValue = (column: string) => sql.raw(`staged_rows.data ->> '${column}'`);
const presentValue = (table: string, column: string) => sql.raw(`"${table}"."${column}"`);
const listOf = (values: SQL[]) => sql.join(values, sql`, `);

/** Puts the rows that are staged for a job in the place of an owner's. Whatever a row says, it becomes that owner's. */
export class Swap {
  readonly #owner: string;
  readonly #job: string;
  readonly #survivors: Survivor[];

  constructor(owner: string, job: string, survivors: Survivor[]) {
    this.#owner = owner;
    this.#job = job;
    this.#survivors = survivors;
  }

  #of(table: string): Survivor[] {
    return this.#survivors.filter((one) => getTableName(one.table) === table);
  }

  #keyOf(table: string): string[] | undefined {
    const [first] = this.#of(table);
    return first?.key?.map(nameOf) ?? (first && "id" in first.table ? ["id"] : undefined);
  }

  #isStaged(table: string): SQL {
    return sql`staged_rows.owner_id = ${this.#owner} and staged_rows.job = ${this.#job} and staged_rows.table_name = ${table}`;
  }

  /** Matches the present rows for which the backup has none with the same values in these columns. */
  lacks(table: OwnedTable, columns: SQLiteColumn[]): SQL {
    return this.#lacks(getTableName(table), columns.map(nameOf));
  }

  #lacks(table: string, columns: string[]): SQL {
    return sql`json_array(${listOf(columns.map((column) => presentValue(table, column)))}) not in
      (select json_array(${listOf(columns.map(stagedValue))}) from staged_rows where ${this.#isStaged(table)})`;
  }

  /** Matches the present rows that stay. Undefined if none does. */
  stays(table: OwnedTable): SQL | undefined {
    return this.#stays(getTableName(table));
  }

  #stays(table: string): SQL | undefined {
    const kept = this.#of(table).map((one) => {
      if (one.keeps === "highest") return undefined;
      if (one.keeps === "new rows") return and(one.where, this.#lacks(table, this.#keyOf(table) ?? []));
      return (one.keeps === "rows" && one.where) || sql`1`;
    });
    const any = or(...kept.map((where) => where && sql`(${where})`));
    return any && sql`coalesce(${any}, 0)`;
  }

  #raise(table: string): SQL[] {
    const same = (this.#keyOf(table) ?? []).map(
      (column) => sql`${presentValue(table, column)} = ${stagedValue(column)}`,
    );
    const columns = this.#of(table).flatMap((one) => (one.keeps === "highest" ? one.columns.map(nameOf) : []));
    return columns.map(
      (
        column,
      ) => sql`update staged_rows set data = json_set(staged_rows.data, ${`$.${column}`}, ${presentValue(table, column)})
        from ${sql.identifier(table)} where ${this.#isStaged(table)} and ${presentValue(table, "owner_id")} = ${this.#owner}
        and ${and(...same)} and ${presentValue(table, column)} > coalesce(${stagedValue(column)}, 0)`,
    );
  }

  #delete(table: string): SQL {
    return sql`delete from ${sql.identifier(table)} where owner_id = ${this.#owner} and not ${this.#stays(table) ?? sql`0`}`;
  }

  /** The staged rows, but for those whose present self has stayed. */
  #incoming(table: string): SQL {
    const key = this.#keyOf(table);
    const isMissing =
      key &&
      sql`json_array(${listOf(key.map(stagedValue))}) not in (select json_array(${listOf(key.map((column) => presentValue(table, column)))})
        from ${sql.identifier(table)} where owner_id = ${this.#owner})`;
    return sql`from staged_rows where ${and(this.#isStaged(table), isMissing)}`;
  }

  /** Owners share each table's `seq`. If a row that stays has one that the backup needs, all of the backup's move past the highest. */
  #shift(table: string): SQL {
    const [name, seq] = [sql.identifier(table), stagedValue("seq")];
    return sql`(select iif(max(exists (select 1 from ${name} as taken where taken.seq = ${seq})),
      (select max(seq) from ${name}) + 1 - min(${seq}), 0) ${this.#incoming(table)})`;
  }

  #insert({ name, columns }: Table): SQL {
    const value = (column: string) => {
      const list = SEQ_LISTS.find((one) => one.table === name && one.column === column);
      if (list)
        return sql`(select json_group_array(value + ${this.#shift(list.of)}) from json_each(${stagedValue(column)}))`;
      return column === "seq" ? sql`(${stagedValue(column)}) + ${this.#shift(name)}` : stagedValue(column);
    };
    return sql`insert into ${sql.identifier(name)} (owner_id, ${sql.raw(columns.map((column) => `"${column}"`).join(", "))})
      select ${this.#owner}, ${listOf(columns.map(value))} ${this.#incoming(name)}
      ${sql.raw(this.#stays(name) ? "on conflict do nothing" : "")}`;
  }

  /** To be run as one batch. Every row goes before any comes, so a condition may ask for rows that stay in another table. */
  statements(all: Table[]): Statement[] {
    const tables = all.filter(
      ({ name }) => !DERIVED.includes(name) && !this.#of(name).some(({ keeps }) => keeps === "table"),
    );
    // A list is written while the shift of the table that it points to can still be worked out.
    const hasList = ({ name }: Table) => Number(SEQ_LISTS.some(({ table }) => table === name));
    return [
      ...tables.flatMap(({ name }) => this.#raise(name)),
      ...tables.map(({ name }) => this.#delete(name)),
      ...tables.toSorted((a, b) => hasList(b) - hasList(a)).map((table) => this.#insert(table)),
    ].map(statementOf);
  }
}
