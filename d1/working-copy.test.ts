import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { eq, not } from "drizzle-orm";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openDatabase } from "./deployment.ts";
import { extensionRecords as records } from "./schema/extensions.ts";
import { Store } from "./store.ts";
import { WorkingCopy } from "./working-copy.ts";

const SCHEMA = globSync(join(import.meta.dirname, "migrations/*.sql"))
  .sort()
  .map((file) => readFileSync(file, "utf8"))
  .join("\n");

function sqlite() {
  const db = new DatabaseSync(":memory:");
  db.exec(SCHEMA);
  function exec(sql: string, ...params: unknown[]) {
    const statement = db.prepare(sql);
    statement.setReturnArrays(true);
    const rows = statement.all(...(params as SQLInputValue[])) as never[];
    return { toArray: () => rows, raw: () => rows };
  }
  return { exec };
}

const original = sqlite();
original.exec(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 1200)
  insert into extension_records (owner_id, collection, id, value, saved_at)
  select iif(i % 2, 'main', 'other'), 'c', i / 2, i, 0 from n`);
const prepare = (sql: string) => ({
  bind: (...params: unknown[]) => ({ raw: async () => original.exec(sql, ...params).raw() }),
});
const db = openDatabase({ prepare } as never);
const valuesIn = async (store: Store) => new Map((await store.all(records)).map(({ id, value }) => [id, value]));

const change = fc.record({
  kind: fc.constantFrom("add", "set", "delete"),
  id: fc.constantFrom("0", "599", "new"),
  value: fc.nat(),
});

test("a copy shows its own changes and checks preconditions against them, and the original keeps its rows", async () => {
  const before = await valuesIn(new Store(db, "main"));
  const property = fc.asyncProperty(fc.array(change, { maxLength: 12, size: "max" }), async (changes) => {
    const store = new Store(new WorkingCopy(db, sqlite(), "main").db, "main");
    const expected = new Map(before);
    for (const { kind, id, value } of changes) {
      const [where, row] = [eq(records.id, id), { collection: "c", id, value, savedAt: new Date(0) }];
      const writes = {
        add: store.insert(records, row),
        set: [store.update(records, { value }, where)],
        delete: [store.delete(records, where)],
      };
      const isThere = store.exists(records, where);
      const holds = expected.has(id) !== (kind === "add");
      expect(await store.batch([kind === "add" ? not(isThere) : isThere], writes[kind])).toBe(holds ? undefined : 0);
      if (holds && kind === "delete") expected.delete(id);
      else if (holds) expected.set(id, value);
    }
    expect(await valuesIn(store)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
  expect([before.size, await valuesIn(new Store(db, "main"))]).toEqual([600, before]);
});
