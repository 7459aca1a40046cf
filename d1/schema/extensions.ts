import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { JSON_TEXT, owned, TIME } from "./columns.ts";

/** What extensions keep. They share one table, so that a project needs no migrations and no backup depends on its code. */
export const extensionRecords = sqliteTable(
  "extension_records",
  {
    ...owned,
    collection: text().notNull(),
    id: text().notNull(),
    value: text(JSON_TEXT).notNull(),
    /** The address of the person whom it is about. */
    person: text(),
    savedAt: integer(TIME).notNull(),
  },
  (t) => [
    uniqueIndex("extension_records_id").on(t.ownerId, t.collection, t.id),
    index("extension_records_collection").on(t.ownerId, t.collection),
    index("extension_records_person").on(t.ownerId, t.person).where(sql`person is not null`),
  ],
);
