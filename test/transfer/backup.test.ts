import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backUp, backupsIn, proposeRestore, uploadBackup } from "../../cli/transfer/backup.ts";
import { hashOf } from "../../core/base/ids.ts";
import { fileKey } from "../../core/chat/work/files.ts";
import { imageKey } from "../../core/editorial/images/images.ts";
import { AUDIENCES } from "../../local/outside.ts";
import { openChat, upload } from "../chat/support.ts";
import { callAs, request } from "../support/callers.ts";
import { nightdesk } from "../support/command.ts";
import { scratchDir, startDesk, type TestDesk } from "../support/desk.ts";
import { playbook } from "../support/sessions.ts";
import { withQueuedArticles } from "./support.ts";

const CONTACT = { name: "Sample", basis: "consent", obtainedFrom: "A sample form" };
const inbox = async (desk: TestDesk, kind: string) =>
  (await desk.list("approval_list")).filter((one) => one.kind === kind);
const rowsOf = (desk: TestDesk, table: string, owner = "main") =>
  desk.sql(`select * from ${table} where owner_id = ? order by seq`, owner);
const withoutSeq = (rows: object[]) => rows.map((row) => ({ ...row, seq: 0 }));

async function approveRestore(desk: TestDesk, owner = "main") {
  const [{ id }] = (await desk.call("approval_list", { kind: "restore" }, owner)).items;
  const { hash } = await desk.call("approval_show", { id }, owner);
  await desk.person("approval_decide", { id, hash, decision: "approve" }, owner);
  await desk.drain();
  expect((await rowsOf(desk, "restores", owner)).at(-1)).toMatchObject({ state: "done", reason: null });
}

test("one backup of all sites restores whole into another deployment whose rows have the same numbers, and starts paused", async () => {
  const { desk, articles } = await withQueuedArticles();
  const items = JSON.stringify((await rowsOf(desk, "pages")).map(({ seq }) => seq));
  await desk.sql(
    `insert into releases (owner_id, number, id, state, takedown, items, site, created_at)
     values ('main', 1, 'r1', 'open', 0, ?, '{}', 0)`,
    items,
  );
  await desk.sql(
    `with recursive n(i) as (select 1 union all select i + 1 from n where i < 300)
     insert into translations (owner_id, id, text) select 'main', i, '["Grüße\n\\' || hex(randomblob(5000)) from n`,
  );
  await desk.call("owner_add", { id: "second" });
  await desk.call("contact_add", { ...CONTACT, email: "ada@example.org" }, "second");
  const dir = await scratchDir();
  const made = await nightdesk(dir, "--server", desk.stack.url, "backup", "copy", "--json");
  expect(made).toMatchObject({ status: 0, lines: [{ owner: "main" }, { owner: "second" }] });

  const fresh = await startDesk({ publisher: false });
  await fresh.call("owner_add", { id: "other" });
  await fresh.sql(
    `insert into pages (owner_id, path, kind, subject, revision, change, takedown, state, not_before)
     values ('other', '/', 'x', 'x', 1, 'c', 0, 'retired', 0)`,
  );
  const others = await Promise.all(["pages", "documents", "approvals"].map((table) => rowsOf(fresh, table, "other")));
  expect(await nightdesk(dir, "--server", fresh.stack.url, "restore", "copy")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\/main\/approvals\n.*\/second\/approvals/),
  });
  expect(await fresh.list("article_list")).toEqual([]);

  const [{ id }] = await inbox(fresh, "restore");
  const { hash, view } = await fresh.call("approval_show", { id });
  expect(view.blocks).toContainEqual(expect.objectContaining({ label: "Origin unknown" }));
  await fresh.person("person_set", { identity: "admin@main.example", role: "admin" });
  expect(
    (await callAs(fresh, "admin@main.example", "person", "approval_decide", { id, hash, decision: "approve" })).code,
  ).toBe("FORBIDDEN");
  await approveRestore(fresh);
  await approveRestore(fresh, "second");
  expect(await fresh.sql("select owner_id, email from contacts")).toEqual([
    { owner_id: "second", email: "ada@example.org" },
  ]);

  for (const table of [
    "articles",
    "revisions",
    "pages",
    "sources",
    "documents",
    "assignments",
    "charges",
    "steps",
    "translations",
    "tallies",
  ])
    expect([table, withoutSeq(await rowsOf(fresh, table))]).toEqual([table, withoutSeq(await rowsOf(desk, table))]);
  expect(await Promise.all(["pages", "documents", "approvals"].map((table) => rowsOf(fresh, table, "other")))).toEqual(
    others,
  );
  expect(await fresh.list("release_list")).toMatchObject([
    { state: "failed", paths: (await desk.list("release_list"))[0].paths },
  ]);
  expect(await fresh.call("status_show")).toMatchObject({ killSwitchPulled: true });
  expect(await fresh.sql("select 1 from audit where action = 'article_submit'")).toHaveLength(articles.length);
  expect(await fresh.sql("select 1 from staged_rows")).toEqual([]);
  const files = async (one: TestDesk) =>
    (await one.call("backup_files")).files.map(({ key, md5, type }) => [key, md5, type]);
  expect(await files(fresh)).toEqual(await files(desk));

  await fresh.call("switch_on");
  await fresh.drain();
  expect(await fresh.sql("select 1 from source_index join sources on sources.seq = source_index.rowid")).toHaveLength(
    (await rowsOf(desk, "sources")).length,
  );
  expect(fresh.logged).toEqual([]);
});

test("a restore undoes changes, but not spending, sending, takedowns, erasures or who has a role", async () => {
  const { desk, articles } = await withQueuedArticles({ settings: { articles: { perDay: 2 } } });
  const [gone, kept] = articles;
  await desk.person("target_git", { repository: "example/blog", siteUrl: "https://blog.example", generator: "hugo" });
  const { id: person } = await desk
    .person("person_set", { identity: "left@main.example", role: "admin" })
    .then(async () => (await desk.list("person_list"))[0]);
  for (const email of ["ada@example.org", "bob@example.org"]) await desk.call("contact_add", { ...CONTACT, email });
  const effect = (id: string, state: string) =>
    desk.sql(
      `insert into outbox (owner_id, id, kind, payload, state, attempts, reason, created_at, expires_at, due_at)
     values ('main', ?, 'http-draft', ?, ?, 1, 'Waits.', 0, 9e12, 9e12)`,
      id,
      JSON.stringify({ path: "/x/", kind: "article", content: "" }),
      state,
    );
  await Promise.all([effect("sent", "pending"), effect("unsent", "pending"), effect("doubtful", "unknown")]);
  const { id: backup } = await desk.call("backup_create");
  await desk.drain();

  await desk.sql("update outbox set state = 'done', due_at = null where id = 'sent'");
  await desk.sql("update tallies set used = used + 1000");
  await desk.sql("update contacts set attempts = 1, last_mail_at = 5, person = 'Changed'");
  await desk.sql("update articles set title = 'Changed'");
  await desk.call("contact_erase", { email: "ada@example.org" });
  await desk.call("article_takedown", { id: gone.id });
  await desk.person("trash_put", { kind: "person", id: person });
  await desk.edit("settings.yaml", (body) => body.replace("perDay: 2", "perDay: 1"));
  await desk.drain();
  const [tallies, charges, audit] = await Promise.all(
    ["tallies", "charges", "audit"].map((table) => rowsOf(desk, table)),
  );

  await desk.sql("delete from backups");
  await proposeRestore(desk.client(false), backup);
  const [{ id }] = await inbox(desk, "restore");
  await expect(desk.call("approval_decide", { id, decision: "approve" })).rejects.toMatchObject({
    code: "NEEDS_PERSON",
  });
  expect(JSON.stringify((await desk.call("approval_show", { id })).view)).toMatch(
    /This deployment made it.*left@main\.example.*\+ +perDay: 2/,
  );
  await approveRestore(desk);

  expect(await desk.call("article_show", { id: kept.id })).toMatchObject({ title: kept.title });
  expect(await desk.call("article_show", { id: gone.id })).toMatchObject({ state: "down" });
  expect(await rowsOf(desk, "contacts")).toMatchObject([
    { email: "bob@example.org", person: null, attempts: 1, last_mail_at: 5 },
  ]);
  expect(await desk.list("person_list")).toHaveLength(1);
  expect([await rowsOf(desk, "tallies"), await rowsOf(desk, "charges")]).toEqual([tallies, charges]);
  expect((await rowsOf(desk, "audit")).slice(0, audit.length)).toEqual(audit);
  expect(await desk.sql("select 1 from audit where action = 'article_submit' and result = 'OK'")).toHaveLength(2);
  expect(await desk.list("backup_list")).toMatchObject([{ reason: "before-restore", state: "ready" }, { id: backup }]);

  await desk.call("switch_on");
  await desk.drain();
  await desk.advance({ minutes: 1 });
  const drafts = () => desk.sql("select id, state, attempts from outbox where kind = 'http-draft' order by id");
  expect(await drafts()).toEqual([
    { id: "doubtful", state: "unknown", attempts: 1 },
    { id: "sent", state: "done", attempts: 1 },
    { id: "unsent", state: "pending", attempts: 1 },
  ]);
  const [held, ...more] = await inbox(desk, "held-effect");
  await desk.decide(held.id, "approve");
  expect([more, (await drafts())[2].attempts]).toEqual([[], 2]);
});

test("after a restore from the night's backup no row names a file that has been deleted since", async () => {
  const desk = await startDesk({ publisher: false, documents: { "playbooks/job.md": playbook() } });
  const [pruned, kept] = [await desk.run("job"), await desk.run("job")];
  await desk.sql("update steps set at = 0 where run_id = ?", pruned.id);
  await desk.call("switch_off");
  const file = join(await scratchDir(), "papers.ris");
  const record = (n: number) => `TY  - JOUR\nTI  - Sample paper ${n}\nAB  - It found ${n} things.\nER  - \n`;
  await writeFile(file, Array.from({ length: 51 }, (_, n) => record(n)).join(""));
  const importIt = async () => desk.call("import_file", { file: await desk.client(false).upload(file) });
  const [fruitful, fruitless] = [await importIt(), await importIt()];
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  await desk.sql(
    `insert into interviews (owner_id, id, contact_id, organisation_id, stage, wishes, moved_at, portrait, logo)
     values ('main', 'iv_1', 'c', 'o', 'live', '{}', 0, 'replaced', 'kept')`,
  );
  await bucket.put(`owners/main/${imageKey("kept")}`, "A logo");
  const chat = await openChat(desk, "work");
  for (const name of ["gone.csv", "kept.csv"])
    await desk.person("chat_attach", { id: chat.id, file: await upload(desk, name, name) });
  await desk.run("backup");
  const [nightly] = await desk.list("backup_list");
  expect(nightly).toMatchObject({ reason: "nightly", state: "ready" });

  await desk.call("switch_on");
  await desk.run("session-reaper");
  await desk.advance();
  // The importer deletes this itself unless the second import happens to add a paper before the first does.
  await bucket.delete(`owners/main/imports/${fruitless.id}/original`);
  expect(await desk.sql("select 1 from steps where run_id = ?", pruned.id)).toEqual([]);
  expect(await desk.list("import_list")).toMatchObject([{ state: "done" }, { state: "done" }]);
  const [gone] = await desk.sql("delete from chat_files where name = 'gone.csv' returning name, hash");
  await bucket.delete(`owners/main/${fileKey({ ...gone, conversationId: chat.id })}`);
  await proposeRestore(desk.client(false), nightly.id);
  await approveRestore(desk);

  expect(await desk.sql("select portrait, logo from interviews")).toEqual([{ portrait: null, logo: "kept" }]);
  expect((await chat.show()).files).toMatchObject([{ name: "kept.csv" }]);
  expect(await desk.sql("select distinct run_id from steps")).toEqual([{ run_id: kept.id }]);
  const { steps } = await desk.call("run_show", { id: kept.id, transcript: true });
  expect(steps.map(({ said }) => said)).toEqual(kept.steps.map(({ said }) => said));
  await desk.call("switch_on");
  await desk.advance();
  expect(await desk.call("import_show", { id: fruitful.id })).toMatchObject({ state: "done", added: 51 });
  expect(await desk.call("import_show", { id: fruitless.id })).toMatchObject({ state: "failed", code: "RESTORED" });
  expect(desk.logged).toEqual([]);
});

test("only an admin reaches a backup, an edited one is refused or shown as such, and nights without change cost no copy", async () => {
  const desk = await startDesk({ publisher: false, settings: { backups: { keepDays: 2 } } });
  await desk.call("switch_off");
  const dir = await scratchDir();
  const client = desk.client(false);
  const { folder } = await backUp(client, dir);
  expect(await backupsIn(dir)).toMatchObject([{ folder }]);
  expect(await readFile(join(folder, "../.gitignore"), "utf8")).toBe("*\n");

  await desk.person("person_set", { identity: "editor@main.example", role: "editor" });
  const editor = await desk.outside.access.token({
    email: "editor@main.example",
    audience: AUDIENCES.api,
    now: desk.stack.now(),
  });
  for (const path of ["/api/backups/download?key=x", "/api/backups/b_1/upload"])
    expect([(await request(desk, "POST", path)).status, (await request(desk, "POST", path, editor)).status]).toEqual([
      401, 403,
    ]);

  const edit = async (name: string, change: (text: string) => string) => {
    const before = await readFile(join(folder, name), "utf8");
    await writeFile(join(folder, name), change(before));
    return [hashOf(before), hashOf(change(before))];
  };
  const propose = async () => proposeRestore(client, await uploadBackup(client, folder));
  const origin = async () =>
    (await desk.call("approval_show", { id: (await inbox(desk, "restore"))[0].id })).view.blocks[1].label;
  await propose();
  expect(await origin()).toBe("Origin");
  const [uploaded, original] = await desk.list("backup_list");
  expect(uploaded).toMatchObject({ reason: "uploaded", rows: original.rows });
  const [before, after] = await edit("rows-0.json", (text) => text.replace("keepDays: 2", "keepDays: 9"));
  await expect(propose()).rejects.toThrow("rows-0.json is damaged or was edited");
  await edit("manifest.json", (text) => text.replace(before, after));
  await propose();
  expect(await origin()).toBe("Origin unknown");
  await desk.decide((await inbox(desk, "restore"))[0].id, "reject");
  expect(await desk.sql("select 1 from staged_rows")).toEqual([]);
  await edit("manifest.json", (text) => text.replace('"pages_project"', '"from_the_future"'));
  await expect(propose()).rejects.toThrow("no owners.from_the_future");

  await desk.advance();
  const nightly = async () => (await desk.list("backup_list")).filter(({ reason }) => reason === "nightly");
  await desk.sql("update approvals set due_at = null, notify_at = null");
  for (let night = 0; night < 4; night++) await desk.advance({ days: 1 });
  const [only] = await nightly();
  expect(await desk.list("backup_list")).toEqual([only]);
  expect((await desk.list("run_list", { task: "backup" }))[0]).toMatchObject({ state: "idle" });
  const bucket = await desk.stack.runtime.miniflare.getR2Bucket("FILES");
  expect(
    (await bucket.list({ prefix: "owners/main/backups/" })).objects.filter(({ key }) => !key.includes(only.id)),
  ).toEqual([]);

  await desk.call("contact_add", { ...CONTACT, email: "ada@example.org" });
  await desk.advance({ days: 1 });
  expect(await nightly()).toMatchObject([{ state: "ready", id: expect.not.stringMatching(only.id) }]);
});
