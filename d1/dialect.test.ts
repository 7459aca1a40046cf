import { and, count, desc, eq, inArray, isNull, not, or, type SQL, sql } from "drizzle-orm";
import { alias, QueryBuilder, SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dialect } from "./dialect.ts";
import { documents } from "./schema/desk.ts";

const other = alias(documents, "other");
const subquery = new QueryBuilder().select({ n: count() }).from(documents).where(eq(documents.path, "a"));

const { query } = fc.letrec<{ piece: unknown; query: SQL }>((tie) => ({
  piece: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.string(), fc.double(), fc.boolean(), fc.date(), fc.constantFrom(null, undefined)),
    fc.constantFrom<unknown>(documents, documents.createdAt, other, other.ownerId, subquery, subquery.as("counted")),
    fc.constantFrom(sql.placeholder("x"), sql.param(sql.placeholder("y"), documents.current), count().as("n")),
    fc.constantFrom(sql.param(null, documents.createdAt), sql.param(1, { mapToDriverValue: (n) => sql`abs(${n})` })),
    fc.constantFrom(sql`${"it's"} ${sql`${1}`}`.inlineParams(), desc(documents.seq), isNull(documents.note)),
    fc.string().chain((text) => fc.constantFrom(sql.raw(text), sql.identifier(text), eq(documents.path, text))),
    fc.date({ noInvalidDate: true }).map((date) => inArray(documents.createdAt, [date, date])),
    fc.boolean().map((flag) => eq(documents.current, flag)),
    fc.array(tie("piece"), { maxLength: 3 }),
    tie("query"),
  ),
  query: fc
    .tuple(tie("piece"), tie("piece"), fc.constantFrom(and, or))
    .map(([one, two, join]) => join(sql`${one} = ${two}`, not(sql`${two}`)) as SQL),
}));

test("a query gets the text and the parameters that Drizzle gives it", async () => {
  const drizzles = new SQLiteAsyncDialect({ casing: "snake_case" });
  const same = fc.property(query, (one) => {
    const { sql: text, params } = drizzles.sqlToQuery(one);
    expect(dialect.sqlToQuery(one)).toEqual({ sql: text, params });
  });
  await fc.assert(same, { seed: 1, numRuns: 300 });
});
