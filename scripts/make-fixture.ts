import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "../cli/client.ts";
import { followAll } from "../cli/follow.ts";
import { seed } from "../cli/main-job.ts";
import { projectFiles } from "../cli/project.ts";
import { hashOf } from "../core/base/ids.ts";
import { migrationNames } from "../local/migrate.ts";
import { SAMPLE_FEED } from "../local/sample/sample.ts";
import { FIRST_OWNER, type Stack, startStack } from "../local/stack.ts";

// Writes test/fixtures/format-NUMBER.sql: the present migrations, and the rows of a desk that has worked on the sample.
// A fixture pins a released format, so none is ever replaced.

const ROOT = join(import.meta.dirname, "..");
const [number = ""] = process.argv.slice(2);
const FIXTURE = join(ROOT, `test/fixtures/format-${number}.sql`);
const MIGRATIONS = join(ROOT, "d1/migrations");

async function work({ url }: Stack, dir: string): Promise<void> {
  const client = (asPerson: boolean) => new Client({ url, dir, owner: FIRST_OWNER, asPerson });
  const [token, person] = [client(false), client(true)];
  await seed(token, person, await projectFiles(ROOT));
  await person.call("feed_add", { url: SAMPLE_FEED });
  await token.call("task_run", { task: "content-engine" });
  await followAll(token);
  await person.call("person_set", { identity: "editor@nightdesk.example", role: "editor" });
  await token.call("owner_add", { id: "second" });
  await token.call("backup_create");
  await followAll(token);
}

/** A row with a value in every column, so that a table or column which the sample leaves empty cannot be lost unnoticed. */
function fullRow(columns: { name: string; type: string }[]): string {
  const valueOf = ({ name, type }: (typeof columns)[number], n: number) => {
    if (name === "owner_id") return "'sample'";
    if (name === "seq") return "1000000";
    return /text/i.test(type) ? `'["Sample ${name}: Grüße ''${n}''"]'` : `${n}`;
  };
  return columns.map(valueOf).join(", ");
}

async function insertsFor(db: D1Database, table: string, virtual: boolean): Promise<string[]> {
  const columns = (await db.prepare(`pragma table_info("${table}")`).all<{ name: string; type: string }>()).results;
  const names = [...(virtual ? ["rowid"] : []), ...columns.map(({ name }) => `"${name}"`)];
  const rows = await db
    .prepare(`select ${names.map((name) => `quote(${name})`).join(", ")} from "${table}"`)
    .raw<string[]>();
  const values = [...rows.map((row) => row.join(", ")), ...(virtual ? [] : [fullRow(columns)])];
  return values.map((row) => `INSERT INTO "${table}" (${names.join(", ")}) VALUES (${row});`);
}

async function dump(db: D1Database): Promise<string> {
  const names = await migrationNames();
  const scripts = await Promise.all(names.map((name) => readFile(join(MIGRATIONS, name), "utf8")));
  const { results } = await db
    .prepare(
      "select name, sql from sqlite_master where type = 'table' and sql like '%owner_id%' and name not in ('broken_preconditions', 'totals')",
    )
    .all<{ name: string; sql: string }>();
  const inserts = await Promise.all(results.map(({ name, sql }) => insertsFor(db, name, /^create virtual/i.test(sql))));
  return [
    "-- Sample data, written by scripts/make-fixture.ts. Every later migration must keep each of its rows and values.",
    ...scripts.map((script, n) => `-- migration ${names[n]} ${hashOf(script)}\n${script.trim()}`),
    ...inserts.flat(),
    "",
  ].join("\n");
}

if (!/^\d+$/.test(number) || existsSync(FIXTURE)) {
  console.error("Give the number of a format that has no fixture yet: node scripts/make-fixture.ts 3");
  process.exit(1);
}

const dir = await mkdtemp(join(tmpdir(), "nightdesk-fixture-"));
const stack = await startStack({ dir, log: console.error });
try {
  await work(stack, dir);
  await writeFile(FIXTURE, await dump(stack.runtime.db));
  console.log(`Wrote ${FIXTURE}`);
} finally {
  await stack.close();
  await rm(dir, { recursive: true, force: true });
}
