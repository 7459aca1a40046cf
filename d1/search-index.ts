import { and, getTableName, type SQL, sql } from "drizzle-orm";
import type { OwnedTable } from "./store.ts";

/** In the order of their numbers in the FTS5 table `search_index`. Its migration is written by hand, and triggers fill it. */
const INDEXED = ["articles", "sources", "organisations", "contacts", "inbound_mails", "outbound_mails"];
/** A rowid is the row's `seq`, and then three bits for that number. */
const SEQ = sql`(search_index.rowid >> 3)`;

interface Search {
  /** As FTS5 reads it. */
  expression: string;
  where?: SQL;
  /** Only rows with a lower `seq`. */
  cursor?: number;
  limit: number;
}

/** Matches the newest rows of a table that a search finds. It reads no more than those, however many there are. */
export function newestFound(owner: string, table: OwnedTable, { expression, where, cursor, limit }: Search): SQL {
  const scope = `${Buffer.from(owner).toString("hex")}x${INDEXED.indexOf(getTableName(table))}`;
  const found = and(
    sql`search_index match ${`scope: "${scope}" AND words: (${expression})`}`,
    cursor === undefined ? undefined : sql`search_index.rowid < cast(${cursor} as integer) * 8`,
    where && sql`exists (select 1 from ${table} where ${table.seq} = ${SEQ} and ${where})`,
  );
  return sql`${table.seq} in (select ${SEQ} from search_index where ${found} order by rowid desc limit ${limit})`;
}
