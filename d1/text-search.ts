import { ownedTables } from "./snapshot.ts";
import type { Database, Statement } from "./store.ts";

// It reads the schema from the database, so an erasure searches a new table or column without a word here.

/** Of an SQL function in D1. */
const MAX_ARGUMENTS = 32;

export interface FoundRow {
  table: string;
  /** What the table's expression in `labels` gives for this row. */
  label: string | null;
  values: Record<string, unknown> & { seq: number };
}

interface Search {
  /** A row is found if it has all the texts of any one list, which are in lower case. SQLite knows the case of ASCII only. */
  anyOf: string[][];
  /** An SQL expression for a table, on its row `t`. */
  labels: Record<string, string>;
  /** Tables and columns that are not searched. */
  skip: string[];
  rowsAtOnce: number;
}

/** One owner's rows that may hold a text in any column, some at a time. */
export async function* rowsWith(
  db: Database,
  owner: string,
  { anyOf, labels, skip, rowsAtOnce }: Search,
): AsyncGenerator<FoundRow[]> {
  const d1 = db.$client;
  let place = 2;
  const test = anyOf.map((all) => `(${all.map(() => `instr(_text, ?${++place})`).join(" and ")})`).join(" or ");
  const searched = (name: string) => !skip.includes(name);
  let open = (await ownedTables(db)).filter(({ name }) => searched(name)).map((table) => ({ ...table, after: 0 }));
  while (open.length > 0) {
    const queries = open.map(({ name, columns, after }) => {
      const names = columns.filter(searched).map((column) => `"${column}"`);
      const text = `json_array(${names.slice(0, MAX_ARGUMENTS).join()}) || json_array(${names.slice(MAX_ARGUMENTS).join()})`;
      const query = `select *, ${labels[name] ?? "null"} as _label from "${name}" as t where owner_id = ?1 and seq > ?2
        and exists (select 1 from (select lower(${text}) as _text) where ${test})
        order by seq limit ${rowsAtOnce}`;
      return d1.prepare(query).bind(owner, after, ...anyOf.flat());
    });
    const answers = await d1.batch<FoundRow["values"] & { _label: string | null }>(queries);
    yield open.flatMap(({ name }, n) =>
      (answers[n]?.results ?? []).map(({ _label: label, owner_id: _owner, ...values }) => ({
        table: name,
        label,
        values,
      })),
    );
    open = open.flatMap((table, n) => {
      const last = answers[n]?.results[rowsAtOnce - 1];
      return last ? { ...table, after: last.seq } : [];
    });
  }
}

/** Sets columns of a row that was found, unless one of them has changed since. */
export function rewriteRow(owner: string, { table, values }: FoundRow, set: Record<string, string>): Statement {
  const columns = Object.keys(set);
  const each = (separator: string) => columns.map((column) => `"${column}" = ?`).join(separator);
  return {
    sql: `update "${table}" set ${each(", ")} where owner_id = ? and seq = ? and ${each(" and ")}`,
    params: [...Object.values(set), owner, values.seq, ...columns.map((column) => values[column])],
  };
}
