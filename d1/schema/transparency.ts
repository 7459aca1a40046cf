import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { owned } from "./columns.ts";

/** How many rows each public figure counts in all. Only triggers write here: those of `0004_totals.sql`. */
export const totals = sqliteTable("totals", { ...owned, name: text().notNull(), count: integer().notNull() }, (t) => [
  uniqueIndex("totals_name").on(t.ownerId, t.name),
]);
