import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const MIGRATIONS = join(import.meta.dirname, "../d1/migrations");

export async function migrationNames(): Promise<string[]> {
  return (await readdir(MIGRATIONS)).filter((name) => name.endsWith(".sql")).sort();
}

/** Applies the migrations that are missing, each as one transaction, and records them where Wrangler does. */
export async function migrate(db: D1Database): Promise<void> {
  const [, applied] = await db.batch<{ name: string }>([
    db.prepare(
      `create table if not exists d1_migrations
        (id integer primary key autoincrement, name text unique, applied_at timestamp default current_timestamp)`,
    ),
    db.prepare("select name from d1_migrations"),
  ]);
  const names = (await migrationNames()).filter((name) => !applied?.results.some((row) => row.name === name));
  for (const name of names) {
    const script = await readFile(join(MIGRATIONS, name), "utf8");
    await db.batch([db.prepare(script.trim()), db.prepare("insert into d1_migrations (name) values (?)").bind(name)]);
  }
}
