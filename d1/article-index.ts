import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Statement } from "./store.ts";

/** The FTS5 table of what articles are about, whose `seq` is that of an article. Its migration is written by hand. */
export const articleIndex = sqliteTable("article_index", {
  seq: integer("rowid"),
  ownerId: text("owner_id").notNull(),
  keyword: text().notNull(),
  subject: text().notNull(),
});

/** Adds or replaces rows. The store cannot build this, since a virtual table takes no `on conflict`. */
export function putIndexRows(owner: string, rows: [seq: number, keyword: string, subject: string][]): Statement {
  return {
    sql: `insert or replace into article_index (rowid, owner_id, keyword, subject)
      select value ->> 0, ?, value ->> 1, value ->> 2 from json_each(?)`,
    params: [owner, JSON.stringify(rows)],
  };
}
