import { and, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";

const MAX_WORDS = 5;

/** Whether each word of a search is somewhere in these columns. SQLite knows the case of ASCII only, so it is given the other spellings. */
export function hasWords(find: string, ...columns: (SQL | SQLiteColumn)[]): SQL | undefined {
  const text = sql`lower(${sql.join(
    columns.map((column) => sql`coalesce(${column}, '')`),
    sql` || ' ' || `,
  )})`;
  const spellings = (word: string) => {
    const lower = word.toLowerCase();
    const all = [word, lower, word.toUpperCase(), lower.replace(/^./u, (letter) => letter.toUpperCase())];
    return [...new Set(all.map((one) => one.replace(/[A-Z]/g, (letter) => letter.toLowerCase())))];
  };
  const words = find.normalize().match(/\S+/g)?.slice(0, MAX_WORDS) ?? [];
  return and(...words.map((word) => or(...spellings(word).map((one) => sql`instr(${text}, ${one})`))));
}
