import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { sql } from "drizzle-orm";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { brokenPosition, checksOf } from "./preconditions.ts";

test("the checks name the first condition that is false or null, within D1's parameters", async () => {
  const db = new DatabaseSync(":memory:");
  for (const name of ["0000_tables", "0001_triggers"])
    db.exec(readFileSync(`${import.meta.dirname}/migrations/${name}.sql`, "utf8"));
  const condition = fc.record({
    value: fc.constantFrom(1, 1, 1, 1, 1, 1, 1, 1, 0, null),
    parameters: fc.integer({ min: 2, max: 99 }),
  });

  await fc.assert(
    fc.property(fc.array(condition), (conditions) => {
      const checks = checksOf(
        "main",
        conditions.map(({ value, parameters }) => sql`${value} in ${Array(parameters - 1).fill(1)}`),
      );
      let broken = -1;
      try {
        for (const check of checks) db.prepare(check.sql).run(...check.params);
      } catch (error) {
        broken = brokenPosition(error);
      }
      expect(broken).toBe(conditions.findIndex(({ value }) => !value));
      expect(checks.filter(({ params }) => params.length > 100)).toEqual([]);
    }),
    { seed: 1 },
  );
});
