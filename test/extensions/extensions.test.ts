import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkedProject } from "../../cli/project.ts";
import { SAMPLE_WEBHOOK } from "../../local/services/site.ts";
import { nightdesk } from "../support/command.ts";
import { openTestDesk, ROOT, scratchDir, type TestDesk } from "../support/desk.ts";

const ADA = { email: "Ada@sample.example", about: "The winter ferry" };
const BEN = { email: "ben@sample.example", about: "The pool, as ada@sample.example advised" };

let desk: TestDesk;

beforeAll(async () => {
  desk = await openTestDesk({
    barePages: true,
    dir: await mkdtemp(join(tmpdir(), "nightdesk-test-")),
    projectConfig: join(import.meta.dirname, "nightdesk.config.ts"),
    sample: true,
    settings: { callBacks: { webhook: SAMPLE_WEBHOOK }, articles: { perDay: 1 } },
  });
});
afterAll(() => desk.close());

const waiting = async (owner?: string) =>
  (await desk.call("extension_show", { name: "call-backs" }, owner)).blocks[0].items;
const cockpit = (page: string) => fetch(`${desk.stack.url}/cockpit/main/${page}`, { headers: { accept: "text/html" } });

test("announcements is built on the exported interface alone", async () => {
  const source = await readFile(join(ROOT, "core/announcements/area.ts"), "utf8");
  expect([...source.matchAll(/from "(.*)"/g)].map(([, path]) => path)).toEqual(["../extensions/index.ts"]);
});

test("an operation is in the API, MCP and the audit log, and its records belong to one owner", async () => {
  expect(await desk.call("callback_add", ADA)).toEqual({ message: "Noted." });
  await expect(desk.call("callback_add", { ...ADA, email: "ada" })).rejects.toMatchObject({ code: "INVALID_INPUT" });
  expect(await desk.sql("select result from audit where action = 'callback_add' order by seq")).toEqual([
    { result: "OK" },
    { result: "INVALID_INPUT" },
  ]);
  expect(await (await fetch(`${desk.stack.url}/api/openapi.json`)).text()).toContain("/api/callback_add");
  const tools = await fetch(`${desk.stack.url}/mcp`, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  expect((await tools.text()).match(/callback_add|announcement_secret/g)).toEqual(["callback_add"]);
  expect(await (await cockpit("extensions/call-backs")).text()).toMatch(/do\/callback_add.*The winter ferry/s);

  await desk.call("owner_add", { id: "other" });
  expect([await waiting(), await waiting("other")]).toEqual([[{ text: ADA.email, note: ADA.about }], []]);
});

test("its settings are checked at their line, and a token's change to them waits for a person", async () => {
  const { body, version } = await desk.call("document_show", { path: "settings.yaml" });
  const save = (from: string, to: string) =>
    desk.call("document_save", { changes: [{ path: "settings.yaml", body: body.replace(from, to), base: version }] });
  await expect(save(SAMPLE_WEBHOOK, "nowhere")).rejects.toThrow(/settings.yaml:\d+: callBacks.webhook/);
  await expect(save("callBacks:", "callBaks:")).rejects.toThrow(/callBaks: is not a known field/);
  await save(SAMPLE_WEBHOOK, "https://elsewhere.example/");
  expect(await desk.call("document_show", { path: "settings.yaml" })).toMatchObject({ version });
});

test("what an extension throws is its own trouble, and an article still goes live and is taken down", async () => {
  for (const name of ["faulty_throw", "faulty_answer"])
    await expect(desk.call(name)).rejects.toMatchObject({ code: "EXTENSION_FAILED" });
  expect(await (await cockpit("extensions/faulty")).text()).toContain("has an error in its page");
  expect(await desk.run("faulty-task")).toMatchObject({ code: "ERROR", summary: "A sample mistake" });
  expect(await desk.run("faulty-outcome")).toMatchObject({ code: "ERROR", summary: expect.stringMatching(/outcome/) });
  const metered = await desk.run("faulty-sender");
  expect([metered.state, metered.cost > 0]).toEqual(["done", true]);
  expect(await desk.sql("select kind, state from outbox where kind like 'faulty%' order by kind")).toEqual([
    { kind: "faulty-attempt", state: "unknown" },
    { kind: "faulty-gate", state: "pending" },
  ]);

  await desk.run("content-engine");
  await desk.advance({ minutes: 2 });
  const [{ id, slug }] = await desk.list("article_list");
  expect((await desk.visit(`/articles/${slug}/`)).status).toBe(200);
  await desk.person("article_takedown", { id });
  await desk.drain();
  expect((await desk.visit(`/articles/${slug}/`)).status).toBe(404);

  const failing = (await desk.list("extension_list")).map(({ name, failing }) => [name, failing.sort()]);
  expect(Object.fromEntries(failing)).toEqual({
    announcements: [],
    "call-backs": [],
    faulty: ["faulty-gate", "faulty_answer", "faulty_throw", "its page", "onNewArticle", "onTakedown"],
  });
  expect(await desk.list("approval_list", { kind: "escalation" })).toContainEqual(
    expect.objectContaining({ title: "The extension faulty has an error in onTakedown" }),
  );
  expect((await fetch(`${desk.stack.url}/health`)).status).toBe(200);
});

test("its task sends through the outbox, a restore brings its records back, and an erasure outlasts that", async () => {
  await desk.call("callback_add", BEN);
  const { id: backup } = await desk.call("backup_create");
  await desk.drain();
  expect(await desk.call("contact_export", { email: "ada@sample.example" })).toMatchObject({
    held: { extensionRecords: 1 },
    extensionRecords: [{ collection: "call-backs", value: ADA }],
  });
  await desk.person("contact_erase", { email: "ada@sample.example" });
  const left = [{ text: BEN.email, note: "The pool, as [erased] advised" }];
  expect(await waiting()).toEqual(left);

  expect(await desk.run("call-back-sender")).toMatchObject({ state: "done" });
  expect(desk.outside.site.webhook.received.map(({ body }) => JSON.parse(body).email)).toEqual([BEN.email]);
  expect(await waiting()).toEqual([]);

  await desk.call("backup_restore", { id: backup });
  await desk.drain();
  await desk.decide((await desk.list("approval_list", { kind: "restore" }))[0].id, "approve");
  await desk.advance({ minutes: 2 });
  expect(await waiting()).toEqual(left);
});

test("once it is gone its settings stop nothing, what it queued ends, and its records can still be erased", async () => {
  await desk.person("switch_on");
  // The restore has held it for review.
  await desk.sql("update outbox set due_at = 0 where kind = 'faulty-gate'");
  await desk.restart({ projectConfig: undefined });
  await desk.advance({ hours: 2 });
  expect(await desk.sql("select state, reason from outbox where kind = 'faulty-gate'")).toEqual([
    { state: "failed", reason: "The extension that sends this is gone." },
  ]);
  expect(await desk.sql("select 1 from troubles where kind in ('unreadable', 'tick')")).toEqual([]);
  await desk.person("contact_erase", { email: BEN.email });
  expect(await desk.sql("select 1 from extension_records")).toEqual([]);
});

const configOf = (
  parts: string,
) => `import { defineConfig, extension, operation, said, settingsSection, z } from "nightdesk";
export default defineConfig({ extensions: [extension({ name: "own", summary: "A sample.", ${parts} })] });`;

test.each([
  ["export default {", /nightdesk.config.ts:1:\d+/],
  ["export const extensions = [];", /export default defineConfig/],
  ['throw new Error("A sample mistake");', /^nightdesk.config.ts: A sample mistake$/],
  ['import { nothing } from "nightdesk"; export default nothing;', /export named 'nothing'/],
  ["export default { extensions: [{ name: 'own' }] };", /made with extension/],
  [configOf('tasks: [{ name: "publisher" }]'), /publisher: another task has this name/],
  [configOf('tasks: [{ name: "own", schedule: "daily" }]'), /five cron fields/],
  [configOf('settings: settingsSection("money", {})'), /money: another section/],
  [configOf('settings: settingsSection("own", { key: z.string() })'), /own: give each setting a default/],
  [configOf('operations: [{ name: "own_read", callers: ["agent"], input: z.object({}), output: said }]'), /reach/],
])("a config that cannot work is refused before anything runs or is deployed: %#", async (source, message) => {
  const dir = await scratchDir();
  await writeFile(join(dir, "nightdesk.config.ts"), source);
  await expect(checkedProject(dir)).rejects.toThrow(message);
});

test("a broken config leaves the kill switch working", async () => {
  const dir = await scratchDir();
  await writeFile(join(dir, "nightdesk.config.ts"), "export default {");
  expect(await nightdesk(dir, "--server", desk.stack.url, "--owner", "main", "stop")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("global switch is off"),
    stderr: expect.stringContaining("nightdesk.config.ts"),
  });
});
