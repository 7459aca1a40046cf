import type { Database, Statement } from "./store.ts";

// Backups read the schema from the database itself, so a new table is in them without a word here.

export interface Table {
  name: string;
  /** All but `owner_id`. */
  columns: string[];
}

const NOT_BACKED_UP = ["backups", "restores", "staged_rows", "broken_preconditions", "applied_batches"];
const GROW_WHEN_IDLE = ["runs", "tallies"];
/** An SQL function takes 32 arguments in D1. */
const COLUMNS_PER_CALL = 15;

/** Every table that holds owners' rows. A full-text index is none: it is built again from them. */
export async function ownedTables({ $client: d1 }: Database): Promise<Table[]> {
  const { results } = await d1
    .prepare(
      "select name from sqlite_master where type = 'table' and sql like '%owner_id%' and sql not like 'create virtual%' order by 1",
    )
    .all<{ name: string }>();
  const names = results.map(({ name }) => name).filter((name) => !NOT_BACKED_UP.includes(name));
  const infos = await d1.batch<{ name: string }>(names.map((name) => d1.prepare(`pragma table_info("${name}")`)));
  return names.map((name, n) => ({
    name,
    columns: (infos[n]?.results ?? []).map((column) => column.name).filter((column) => column !== "owner_id"),
  }));
}

function asJson(columns: string[]): string {
  if (columns.length === 0) return "'{}'";
  const pairs = columns.slice(-COLUMNS_PER_CALL).map((column) => `'$.${column}', "${column}"`);
  return `json_insert(${asJson(columns.slice(0, -COLUMNS_PER_CALL))}, ${pairs.join(", ")})`;
}

/** Run as one batch, these copy an owner's rows as they are at one moment. */
export function stageSnapshot(owner: string, job: string, tables: Table[]): Statement[] {
  return tables.map(({ name, columns }) => ({
    sql: `insert into staged_rows (owner_id, job, table_name, data)
      select owner_id, ?2, '${name}', ${asJson(columns)} from "${name}" where owner_id = ?1 order by seq`,
    params: [owner, job],
  }));
}

/** `rows` is a JSON array of `[table, row]`. */
export function stageRows(owner: string, job: string, rows: string): Statement {
  return {
    sql: "insert into staged_rows (owner_id, job, table_name, data) select ?1, ?2, value ->> 0, value -> 1 from json_each(?3)",
    params: [owner, job, rows],
  };
}

/** Changes with each audited action and each new row. Runs that found no work, and backups themselves, leave it as it is. */
export async function fingerprintOf({ $client: d1 }: Database, owner: string, tables: Table[]): Promise<string> {
  const ownDoing = "action like 'backup%' or coalesce(subject, '') like 'backup:%'";
  const newest = tables
    .filter(({ name }) => !GROW_WHEN_IDLE.includes(name))
    .map(
      ({ name }) =>
        `select seq from "${name}" where owner_id = ? ${name === "audit" ? `and not (${ownDoing})` : ""} order by seq desc limit 1`,
    );
  const found = await d1.batch<{ seq: number }>(newest.map((query) => d1.prepare(query).bind(owner)));
  return found.map(({ results }) => results[0]?.seq ?? 0).join(" ");
}
