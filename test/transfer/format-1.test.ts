import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { hashOf } from "../../core/base/ids.ts";
import { FORMAT_2, format2Database } from "./format-2.ts";

const MIGRATIONS = join(import.meta.dirname, "../../d1/migrations");
const fixture = readFileSync(join(import.meta.dirname, "../fixtures/format-1.sql"), "utf8");
const madeBy = new Map([...fixture.matchAll(/^-- migration (\S+) (\w+)$/gm)].map(([, name, hash]) => [name, hash]));
const scripts = new Map(
  readdirSync(MIGRATIONS)
    .filter((name) => name.endsWith(".sql"))
    .sort()
    .map((name) => [name, readFileSync(join(MIGRATIONS, name), "utf8")]),
);

function format1Database(): DatabaseSync {
  const db = new DatabaseSync(":memory:");
  db.exec(fixture);
  return db;
}

/** Tables, and `table.column`s, that a migration converts on purpose. Each conversion has a test of its own. */
const CONVERTED: string[] = [
  "faults",
  "run_failures",
  "assignments.stuck",
  "assignments.due_at",
  "interviews.due_at",
  "interviews.stuck",
  "approvals.payload",
  "approvals.state",
  "approvals.due_at",
  "proposals.due_at",
];

/** The tables in which these scripts lose or change a row or a value of the database. */
function damageBy(db: DatabaseSync, later: string[]): string[] {
  const tables = db.prepare("select name from sqlite_master where type = 'table' and sql like '%owner_id%'").all();
  const before = tables.map(({ name }) => ({
    name: name as string,
    rows: db.prepare(`select * from "${name as string}"`).all(),
  }));
  for (const script of later) db.exec(script);
  const holds = ({ name, rows }: (typeof before)[number]) => {
    if (CONVERTED.includes(name)) return true;
    if (!db.prepare("select 1 from sqlite_master where name = ?").get(name)) return false;
    const columns = Object.keys(rows[0] ?? {}).filter((column) => !CONVERTED.includes(`${name}.${column}`));
    const now = new Set(
      db
        .prepare(`select * from "${name}"`)
        .all()
        .map((row) => JSON.stringify(row, columns)),
    );
    return rows.every((row) => now.has(JSON.stringify(row, columns)));
  };
  return before.filter((table) => !holds(table)).map(({ name }) => name);
}

test.each([
  ["first", format1Database, madeBy],
  ["second", format2Database, new Map(Object.entries(FORMAT_2.migrations))],
])("the %s format's database keeps every row and value through all later migrations", (_, open, applied) => {
  const edited = [...applied].filter(([name, hash]) => hashOf(scripts.get(name) ?? "") !== hash);
  expect(edited, "A released migration must not change. Add a new one.").toEqual([]);
  const later = [...scripts].filter(([name]) => !applied.has(name)).map(([, script]) => script);
  expect(damageBy(open(), later)).toEqual([]);
});

test("a lost table, column, row or value is noticed, and an added column is not taken for one", () => {
  const damaging = [
    "drop table lessons",
    "alter table runs drop column summary",
    "delete from pages where seq = 1",
    "update people set role = 'viewer'",
  ];
  expect(new Set(damageBy(format1Database(), [...damaging, "alter table articles add column more text"]))).toEqual(
    new Set(["lessons", "runs", "pages", "people"]),
  );
});
