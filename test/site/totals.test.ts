import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { drizzle } from "drizzle-orm/sqlite-proxy";
import { expect, test } from "vitest";
import { partsOf } from "../../core/base/parts.ts";
import { DAY } from "../../core/base/time.ts";
import { agentStatus } from "../../core/transparency/figures.ts";
import { Store } from "../../d1/store.ts";
import { migrationNames } from "../../local/migrate.ts";
import { areas } from "../../workers/areas.ts";

const read = (path: string) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");

/** Values that decide whether a row counts. The first of each list makes it count. */
const VALUES = {
  organisations: { added_at: [1] },
  outbound_mails: { purpose: ["outreach", "reply"], sent_at: [1, null], claimed_at: [1] },
  inbound_mails: { kind: ["human", "bounce", null], state: ["handled", "duplicate"] },
  interviews: { stage: ["live", "withdrawn"] },
  backlinks: { found_at: [1, null], gone_at: [null, 1] },
  proposals: { state: ["done", "refused"] },
};

const db = new DatabaseSync(":memory:");
const orm = drizzle(
  async (query, values) => ({
    rows: db
      .prepare(query)
      .all(...values)
      .map(Object.values),
  }),
  undefined,
  { casing: "snake_case" },
);

/** A day after the start of time, the last 24 hours hold every row, and so recount the totals. */
async function expectRightTotals() {
  const totals = [];
  for (const owner of ["sample", "main"]) {
    const desk = { store: new Store(orm, owner), now: () => new Date(DAY), parts: (kind) => partsOf(areas, kind) };
    const { total, last24Hours } = await agentStatus(desk);
    expect(total).toEqual(last24Hours);
    totals.push(total);
  }
  return Object.values(totals[0]);
}

test("the totals equal a recount after an upgrade from the first format, and after every kind of write", async () => {
  const fixture = read("test/fixtures/format-1.sql");
  db.exec(fixture);
  for (const [table, columns] of Object.entries(VALUES))
    for (const [column, [value]] of Object.entries(columns)) db.prepare(`update ${table} set ${column} = ?`).run(value);
  for (const name of await migrationNames())
    if (!fixture.includes(`-- migration ${name}`)) db.exec(read(`d1/migrations/${name}`));
  expect(new Set(await expectRightTotals())).toEqual(new Set([1]));

  for (const [table, columns] of Object.entries(VALUES))
    for (const [column, values] of Object.entries(columns))
      for (const value of [...values, values[0]]) {
        for (const write of [
          `update ${table} set ${column} = ${JSON.stringify(value).replaceAll('"', "'")}`,
          `create table copy as select * from ${table}; delete from ${table}`,
          `insert into ${table} select * from copy`,
          `insert or ignore into ${table} select * from copy; drop table copy`,
        ]) {
          db.exec(write);
          await expectRightTotals();
        }
      }
  expect(new Set(await expectRightTotals())).toEqual(new Set([1]));
});
