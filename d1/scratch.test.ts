import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { PART_BYTES, Scratch } from "./scratch.ts";

const FIRST = `create table staged_rows (seq integer primary key, owner_id, job, table_name, data);
  create table faults (seq integer primary key, owner_id text not null, subject text not null, cause text)`;
const SECOND = `create table troubles (seq integer primary key, owner_id text not null, title text not null);
  insert into troubles (owner_id, title) select owner_id, subject || ': ' || cause from faults;
  drop table faults`;
const NOW = [{ name: "troubles", columns: ["seq", "title"] }];

const faults = (rows: number, columns = ["seq", "subject", "cause"]) => ({ faults: { columns, rows } });
const partOf = (...rows: object[]) => JSON.stringify(rows.map((row) => ["faults", row]));

function newScratch() {
  const db = new DatabaseSync(":memory:");
  const exec = (query: string, ...values: string[]) => {
    const rows = query.includes(";") ? (db.exec(query) ?? []) : db.prepare(query).all(...values);
    return { toArray: () => rows };
  };
  return { db, scratch: new Scratch({ exec }, [FIRST, SECOND]) };
}

test("a later migration converts the rows of a table that it then drops, once, though each step is repeated", () => {
  const { db, scratch } = newScratch();
  for (const _ of [1, 2]) expect(scratch.open(1, faults(1))).toEqual([]);
  for (const _ of [1, 2]) scratch.add("main", faults(1), partOf({ seq: 7, subject: "site", cause: '["down"]' }));
  for (const _ of [1, 2]) expect(scratch.migrate("main", 1, faults(1), NOW)).toBe(true);

  expect(JSON.parse(scratch.part(0))).toEqual([["troubles", { seq: 1, title: 'site: ["down"]' }]]);
  expect(scratch.part(1)).toBeUndefined();
  scratch.clear();
  expect(db.prepare("select name from sqlite_master").all()).toEqual([]);
});

test("what the backup's own schema lacks is named, and a row that it does not take is missed", () => {
  const { scratch } = newScratch();
  expect(scratch.open(1, { ...faults(0, ["seq", "odd"]), troubles: { columns: [], rows: 0 } })).toEqual([
    "faults.odd",
    "troubles",
  ]);
  scratch.add("main", faults(2), partOf({ seq: 1, subject: "site" }, { seq: 2, subject: null }));
  expect(scratch.migrate("main", 1, faults(2), NOW)).toBe(false);
});

test("only a single row makes a part larger than the limit, and the parts hold every row in order", () => {
  const { scratch } = newScratch();
  const sizes = [0.3, 0.3, 0.3, 0.3, 1.5, 0, 0, 0.6, 0.6, 0];
  scratch.open(1, faults(sizes.length));
  for (const [n, size] of sizes.entries())
    scratch.add("main", faults(0), partOf({ seq: n + 1, subject: n, cause: "ü".repeat((size * PART_BYTES) / 2) }));
  scratch.migrate("main", 1, faults(sizes.length), NOW);

  const parts = sizes.flatMap((_, n) => scratch.part(n) ?? []);
  expect(parts.filter((part) => Buffer.byteLength(part) > PART_BYTES && JSON.parse(part).length > 1)).toEqual([]);
  expect(parts.flatMap((part) => JSON.parse(part)).map(([, row]) => row.seq)).toEqual(sizes.map((_, n) => n + 1));
});

test("the Worker's bundle has every migration, in Wrangler's order", () => {
  const dir = join(import.meta.dirname, "migrations");
  const files = readdirSync(dir).filter((name) => name.endsWith(".sql"));
  expect(readFileSync(join(dir, "migrations.js"), "utf8").match(/[\w-]+\.sql/g)).toEqual(files.sort());
});
