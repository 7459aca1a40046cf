import { DatabaseSync } from "node:sqlite";
import { gt } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { owned } from "./schema/columns.ts";
import { type Survivor, Swap } from "./swap.ts";

const table = sqliteTable("things", { ...owned, id: text().notNull(), mailCount: integer() });

interface Row {
  seq: number;
  id: string;
  mail_count: number;
}

const IDS = ["a", "b", "c", "d", "e", "f"];
const row = { seq: fc.integer({ min: 1, max: 12 }), id: fc.constantFrom(...IDS), mail_count: fc.nat(3) };
const distinct = <T extends Row>(rows: T[], nameOf: (row: T) => string) =>
  [...new Map([...new Map(rows.map((one) => [one.seq, one])).values()].map((one) => [nameOf(one), one])).values()].sort(
    (a, b) => a.seq - b.seq,
  );
const presentRows = fc
  .array(fc.record({ ...row, owner_id: fc.constantFrom("main", "other") }))
  .map((rows) => distinct(rows, (one) => one.owner_id + one.id));
const backupRows = fc.array(fc.record(row)).map((rows) => distinct(rows, (one) => one.id));

/** Each declaration, with what it makes of a thing's present row and its row in the backup. */
const RULES: [Survivor[], (now?: number, then?: number) => number | undefined][] = [
  [[], (_, then) => then],
  [[{ table, keeps: "table" }], (now) => now],
  [[{ table, keeps: "rows" }], (now, then) => now ?? then],
  [[{ table, keeps: "rows", where: gt(table.mailCount, 1) }], (now = 0, then) => (now > 1 ? now : then)],
  [[{ table, keeps: "new rows" }], (now, then) => then ?? now],
  [
    [{ table, keeps: "highest", columns: [table.mailCount] }],
    (now = 0, then) => (then === undefined ? then : Math.max(now, then)),
  ],
];

test("a swap keeps what is declared, restores the rest in its order, and leaves other owners alone", async () => {
  const db = new DatabaseSync(":memory:");
  db.exec(`create table things (seq integer primary key, owner_id text, id text, mail_count integer, unique (owner_id, id));
    create table staged_rows (owner_id text, job text, table_name text, data text)`);
  const rowsOf = (owner: string) => db.prepare("select * from things where owner_id = ? order by seq").all(owner);

  await fc.assert(
    fc.property(fc.constantFrom(...RULES), presentRows, backupRows, ([survivors, expected], present, backup) => {
      db.exec("delete from things; delete from staged_rows");
      for (const one of present)
        db.prepare("insert into things values (:seq, :owner_id, :id, :mail_count)").run({ ...one });
      for (const one of backup)
        db.prepare("insert into staged_rows values ('main', 'job', 'things', ?)").run(JSON.stringify(one));
      const [before, others] = [rowsOf("main"), rowsOf("other")];
      const tables = [{ name: "things", columns: ["seq", "id", "mail_count"] }];
      for (const { sql, params } of new Swap("main", "job", survivors).statements(tables))
        db.prepare(sql).run(...params);

      const after = rowsOf("main");
      const countOf = (rows: object[], id: string) => (rows as Row[]).find((one) => one.id === id)?.mail_count;
      for (const id of IDS) expect(countOf(after, id)).toBe(expected(countOf(before, id), countOf(backup, id)));
      const gained = after.map(({ id }) => id).filter((id) => !before.some((one) => one.id === id));
      expect(gained).toEqual(backup.map(({ id }) => id).filter((id) => gained.includes(id)));
      expect(rowsOf("other")).toEqual(others);
    }),
    { seed: 1, numRuns: 300 },
  );
});
