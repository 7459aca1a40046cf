import type { Table } from "./snapshot.ts";
import type { Database, Statement } from "./store.ts";

// What a restore does to each table. One that is not named here is replaced by the backup's rows.

/** Who may do what, and where the deployment's secrets go, is never a backup's to say. */
const KEPT = ["owners", "people", "targets", "matrix_rooms"];
/** Triggers keep these in step with the rows that are swapped. */
export const DERIVED = ["totals"];
/** A chat deletes its older files as it goes, so its rows cannot go back either. */
const CHATS = ["conversations", "chat_messages", "chat_jobs", "chat_files"];
/** What has happened has happened: these keep every row, and gain those that they lack. */
const MERGED = ["outbox", "charges", "suppressions", "switches", "tallies", "audit", "receipts", ...CHATS];
/** Counts and times that a restore never lowers, by the key that finds a row's present self. */
const NEVER_LOWER = [{ table: "contacts", key: "id", columns: ["attempts", "last_mail_at", "replied_at"] }];
/** Columns that hold a JSON array of another table's `seq`. */
const SEQ_LISTS = [{ table: "releases", column: "items", of: "pages" }];
/** Room for the rows that other owners add between the planning of a swap and its batch. */
const SEQ_MARGIN = 10_000;

interface Swap {
  owner: string;
  job: string;
  tables: Table[];
  /** The run that does the swap, whose own row stays. */
  run: string;
}

const staged = (table: string) => `from staged_rows where owner_id = ?1 and job = ?2 and table_name = '${table}'`;
const listOf = (columns: string[]) => columns.map((column) => `"${column}"`).join(", ");
const valueOf = (column: string) => `data ->> '${column}'`;
const isReplaced = ({ name }: Table) => ![...KEPT, ...DERIVED, ...MERGED].includes(name);

/** Owners share each table's `seq`. If a row that stays has one that the backup needs, all of the backup's move past the highest. */
async function shiftsOf({ $client: d1 }: Database, { owner, job, tables, run }: Swap): Promise<Map<string, number>> {
  const replaced = tables.filter(isReplaced).map(({ name }) => name);
  const query = (name: string) => `select max(seq) + ${SEQ_MARGIN} as shift from "${name}" where exists (
    select 1 from "${name}" as stays where stays.seq in (select ${valueOf("seq")} ${staged(name)})
    and (stays.owner_id != ?1 or ${name === "runs" ? "stays.id = ?3" : "?3 is null"}))`;
  const found = await d1.batch<{ shift: number | null }>(
    replaced.map((name) => d1.prepare(query(name)).bind(owner, job, run)),
  );
  return new Map(replaced.map((name, n) => [name, found[n]?.results[0]?.shift ?? 0]));
}

function merge({ name, columns: all }: Table): string[] {
  const columns = all.filter((column) => column !== "seq");
  const values = columns.map(valueOf).join(", ");
  // The audit log has no key, so an entry is known by all that it says.
  const isNew =
    name === "audit"
      ? `and json_array(${values}) not in (select json_array(${listOf(columns)}) from audit where owner_id = ?1)`
      : "";
  const conflict =
    name === "tallies" ? "(owner_id, period, name) do update set used = max(used, excluded.used)" : "do nothing";
  return [
    `insert into "${name}" (owner_id, ${listOf(columns)}) select ?1, ${values} ${staged(name)} ${isNew}
      order by seq on conflict ${conflict}`,
  ];
}

function keepHighest(name: string): string[] {
  const raise = (key: string, column: string) =>
    `update staged_rows set data = json_set(data, '$.${column}', present."${column}") from "${name}" as present
      where staged_rows.owner_id = ?1 and job = ?2 and table_name = '${name}' and present.owner_id = ?1
      and present."${key}" = ${valueOf(key)} and present."${column}" > coalesce(${valueOf(column)}, 0)`;
  return NEVER_LOWER.filter(({ table }) => table === name).flatMap(({ key, columns }) =>
    columns.map((column) => raise(key, column)),
  );
}

function replace({ name, columns }: Table, shifts: Map<string, number>): string[] {
  const shifted = (column: string) => {
    const list = SEQ_LISTS.find((one) => one.table === name && one.column === column);
    if (list) return `(select json_group_array(value + ${shifts.get(list.of)}) from json_each(${valueOf(column)}))`;
    return column === "seq" ? `(${valueOf("seq")}) + ${shifts.get(name)}` : valueOf(column);
  };
  const unlessThisRun = (id: string) => (name === "runs" ? `and ${id} != ?3` : "");
  const insert = `insert into "${name}" (owner_id, ${listOf(columns)}) select ?1, ${columns.map(shifted).join(", ")} ${staged(name)}`;
  return [
    ...keepHighest(name),
    `delete from "${name}" where owner_id = ?1 ${unlessThisRun("id")}`,
    `${insert} ${unlessThisRun(valueOf("id"))}`,
  ];
}

/** Run as one batch, these put the staged rows in the place of the owner's. Whatever a row says, it becomes that owner's. */
export async function swapStatements(db: Database, swap: Swap): Promise<Statement[]> {
  const shifts = await shiftsOf(db, swap);
  const queries = swap.tables.flatMap((table) =>
    isReplaced(table) ? replace(table, shifts) : MERGED.includes(table.name) ? merge(table) : [],
  );
  const values = [swap.owner, swap.job, swap.run];
  return queries.map((sql) => ({
    sql,
    params: values.slice(0, values.findLastIndex((_, n) => sql.includes(`?${n + 1}`)) + 1),
  }));
}
