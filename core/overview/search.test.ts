import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { expressionOf } from "./search.ts";

const db = new DatabaseSync(":memory:");
db.exec("create virtual table t using fts5(words, tokenize = 'unicode61 remove_diacritics 2', detail = column)");
db.exec("insert into t values ('Bäckerei Müller, Hauptstraße 4'), ('Mueller & Co, ada@firm.example')");
const hits = (query: string) =>
  db
    .prepare("select rowid from t where t match ?")
    .all(expressionOf(query))
    .map(({ rowid }) => rowid);

test.each([
  ["Müller", [1, 2]],
  ["MUELLER", [1, 2]],
  ["back müll", [1]],
  ["hauptstrasse", [1]],
  ["ada@firm.example", [2]],
  ['"co" OR NOT', []],
  ["ad", []],
])("%s finds the rows %j", (query, rows) => {
  expect(hits(query)).toEqual(rows);
});

test("no query is a syntax error", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (query) => !expressionOf(query) || Array.isArray(hits(query))),
    { seed: 1 },
  );
});
