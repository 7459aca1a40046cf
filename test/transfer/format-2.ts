import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { brotliDecompressSync } from "node:zlib";
import { migrate, migrationNames } from "../../local/migrate.ts";
import { FIRST_PROJECT } from "../../local/stack.ts";
import type { Delivered } from "../../local/stand-ins/mail/mailbox.ts";
import { ROOT, scratchDir } from "../support/desk.ts";
import { type MailDesk, startMailDesk } from "../support/mail.ts";

// Sample data, made by commit 7268684 itself through its own operations. It pins a released format and is never replaced.

interface Fixture {
  at: string;
  signingKey: string;
  /** The hash of each migration that its database had. */
  migrations: Record<string, string>;
  /** Ids of assignments and of interviews, by the stage at which each waits. An interview is with STAGE@bakery.example. */
  articles: Record<string, string>;
  interviews: Record<string, string>;
  /** All the mail that it had sent. */
  mailbox: Delivered[];
  rows: Record<string, Record<string, string | number | null>[]>;
  bucket: Record<string, { type?: string; blob: string }>;
  /** The folder that `nightdesk backup` wrote at the same moment, as the blob of each path. */
  backup: Record<string, string>;
  blobs: Record<string, { text?: string; base64?: string }>;
}

export const FORMAT_2: Fixture = JSON.parse(
  brotliDecompressSync(readFileSync(join(ROOT, "test/fixtures/format-2.json.br"))).toString(),
);

/** Four files in five are transcripts, which take seconds to store and which no waiting work reads. One task's will do. */
const isWanted = (key: string) => !/\btranscripts\/(?!.*sample-a)/.test(key);

const scriptOf = (name: string) => readFileSync(join(ROOT, "d1/migrations", name), "utf8").trim();

function bytesOf(blob: string): Buffer {
  const { text, base64 = "" } = FORMAT_2.blobs[blob];
  return text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text);
}

const inserts = () =>
  Object.entries(FORMAT_2.rows).flatMap(([table, rows]) => {
    const columns = Object.keys(rows[0] ?? {});
    const query = `insert into "${table}" (${columns.map((column) => `"${column}"`).join()})
      select ${columns.map((column) => `value ->> '${column}'`).join()} from json_each(?)`;
    return rows.length > 0 ? [{ query, json: JSON.stringify(rows) }] : [];
  });

/** The database as it was, in memory. */
export function format2Database(): DatabaseSync {
  const db = new DatabaseSync(":memory:");
  for (const name of Object.keys(FORMAT_2.migrations)) db.exec(scriptOf(name));
  for (const { query, json } of inserts()) db.prepare(query).run(json);
  return db;
}

/** The same after all later migrations. This is the cheap way to test a conversion. */
export async function migratedFormat2(change?: (old: DatabaseSync) => unknown): Promise<DatabaseSync> {
  const db = format2Database();
  change?.(db);
  for (const name of await migrationNames()) if (!(name in FORMAT_2.migrations)) db.exec(scriptOf(name));
  return db;
}

/** A new deployment with the fixture's key and time. */
export function startSuccessor(options = {}): Promise<MailDesk> {
  return startMailDesk({ at: new Date(FORMAT_2.at), config: { SIGNING_KEY: FORMAT_2.signingKey }, ...options });
}

/** Today's Worker on the fixture's database and bucket, as after an upgrade. Nothing has ticked yet. */
export async function startUpgraded(): Promise<MailDesk> {
  const desk = await startSuccessor();
  await desk.drain();
  const { db, miniflare } = desk.stack.runtime;
  const tables = await desk.sql(
    `select name from sqlite_master where type = 'table' and sql like '%owner_id%' order by sql not like 'create virtual%'`,
  );
  const applied = Object.keys(FORMAT_2.migrations);
  await db.batch([
    db.prepare(
      [...tables.map(({ name }) => `drop table "${name}";`), ...applied.map((name) => `${scriptOf(name)}\n`)]
        .join("\n")
        .trim(),
    ),
    db.prepare("delete from d1_migrations where name > ?").bind(applied.at(-1)),
  ]);
  for (const { query, json } of inserts()) await desk.sql(query, json);
  await migrate(db);
  desk.outside.pages.createProject(FIRST_PROJECT);
  const bucket = await miniflare.getR2Bucket("FILES");
  for (const [key, { type, blob }] of Object.entries(FORMAT_2.bucket))
    if (isWanted(key)) await bucket.put(key, new Uint8Array(bytesOf(blob)), { httpMetadata: { contentType: type } });
  return desk;
}

/** Writes the fixture's backup to a folder. */
export async function format2Backup(): Promise<string> {
  const dir = await scratchDir();
  for (const [path, blob] of Object.entries(FORMAT_2.backup)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    const wanted = () => JSON.stringify(JSON.parse(bytesOf(blob).toString()).filter(({ key }) => isWanted(key)));
    await writeFile(join(dir, path), path.endsWith("files.json") ? wanted() : bytesOf(blob));
  }
  return dir;
}
