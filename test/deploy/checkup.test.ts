import { writeFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { doctor } from "../../cli/checkup/doctor.ts";
import { verify } from "../../cli/checkup/verify.ts";
import { serverFile } from "../../cli/client.ts";
import { nightdesk } from "../support/command.ts";
import { openTestDesk, startDesk, type TestDesk } from "../support/desk.ts";

const RECORDS = {
  "cf-bounce.mail.nightdesk.example": "v=spf1 include:_spf.mx.cloudflare.net ~all",
  "cf-bounce._domainkey.mail.nightdesk.example": "v=DKIM1; p=MIIB",
  "_dmarc.nightdesk.example": "v=DMARC1; p=reject",
};
const SIGN_IN = "https://sample.cloudflareaccess.com/cdn-cgi/access/login";
const AS_DOCUMENTED = /^\/(cockpit|mcp|api\/(?!agent-status))/;
const MAIL_ACCOUNTS = JSON.stringify({
  main: { address: "desk@mail.nightdesk.example", identity: "Sample Publishing", transport: "cloudflare" },
});

let desk: TestDesk;

beforeAll(async () => {
  const settings = {
    mail: { operator: "operator@sample.example" },
    announcements: { webhook: "https://hooks.sample.example/" },
  };
  desk = await openTestDesk({ settings, config: { MAIL_ACCOUNTS } });
});
afterAll(() => desk.close());

/** The failures that doctor finds where Access covers the paths that match. */
async function faults(at: TestDesk, covered = AS_DOCUMENTED, worker = at.stack.runtime.fetch) {
  const visit = async (path: string) =>
    covered.test(path) ? Response.redirect(SIGN_IN) : worker(new Request(at.stack.url + path));
  const resolveTxt = async (name: string) => (name in RECORDS ? [[RECORDS[name]]] : []);
  const checks = await Array.fromAsync(doctor(at.client(false), at.stack.now(), { visit, resolveTxt }));
  return Object.fromEntries(checks.filter(({ state }) => state !== "ok").map(({ check, detail }) => [check, detail]));
}

const tried = (at: TestDesk, only: string[], decision: "approve" | "reject" = "approve") =>
  Array.fromAsync(
    verify(
      {
        client: at.client(false),
        needsPerson: ({ id }) => at.decide(id, decision),
        statusAt: async (url) => (await at.visit(new URL(url).pathname)).status,
      },
      only,
    ),
  );

test("doctor misses the tick until there was one, and then finds nothing", async () => {
  expect(await faults(desk)).toEqual({ tick: expect.stringContaining("no tick yet") });
  await desk.stack.tick();
  expect(await faults(desk)).toEqual({});
  expect([desk.stack.boxes.started(), desk.outside.model.calls]).toEqual([0, []]);
});

test("doctor tells a door that lets strangers in from one without Access, and sees a public route behind Access", async () => {
  expect(await faults(desk, /^\/(cockpit|api)/)).toEqual({
    closed: expect.stringContaining("Access is not in front of /mcp,"),
    open: expect.stringContaining("Readers cannot reach /api/agent-status."),
  });
  expect(await faults(desk, /^\/(mcp|api\/open)/, fetch)).toEqual({
    closed: expect.stringContaining("A stranger is not refused at /cockpit,"),
  });
});

test("verify, as a command, proves every part and leaves no test article behind", async () => {
  const { url, siteUrl } = desk.stack;
  await writeFile(serverFile(desk.dir), JSON.stringify({ url, siteUrl, dir: desk.dir }));
  const { status, lines } = await nightdesk(desk.dir, "verify", "--state", desk.dir, "--json");
  expect(lines.filter(({ state }) => state !== "ok")).toEqual([]);
  expect([status, lines.map(({ check }) => check).join()]).toEqual([
    0,
    "start,sandbox,model,mcp,lessons,links,chat,mail,article",
  ]);
  expect(desk.outside.mail.mailbox.to("operator@sample.example")).toMatchObject([
    { subject: "A test mail from Nightdesk" },
  ]);
  expect(await desk.list("article_list")).toMatchObject([{ state: "draft" }]);
  await desk.drain();
  expect(await desk.list("release_list")).toMatchObject([{ state: "live" }, { state: "live" }]);
  expect((await desk.visit("/articles/nightdesk-test-article/")).status).toBe(404);
  expect(await desk.sql("select id from outbox where kind = 'announcement'")).toEqual([]);
});

test("on a local stack, verify looks for a second site's test article on that site", async () => {
  await desk.call("owner_add", { id: "second", project: "another-name" });
  const args = ["--state", desk.dir, "--json", "--owner", "second", "--only", "article"];
  expect((await nightdesk(desk.dir, "verify", ...args)).lines).toMatchObject([
    { check: "start", state: "ok" },
    { check: "article", state: "ok" },
  ]);
});

test("no test article goes out without a person, and one that verify left behind is withdrawn by the clock", async () => {
  await desk.call("switch_off", { name: "publisher" });
  expect((await tried(desk, ["article"], "reject"))[1]).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("rejected"),
  });
  await desk.call("checkup_article");
  expect(await desk.list("article_list")).toMatchObject([{ state: "draft" }]);
  await desk.advance({ minutes: 5 });
  const [{ id }] = await desk.list("approval_list", { kind: "test-article" });
  await desk.decide(id, "approve");
  await expect(desk.call("checkup_article")).rejects.toMatchObject({ code: "IN_USE" });

  // The first test's own deadline falls in here, and must not withdraw the second.
  await desk.advance({ minutes: 16 });
  expect(await desk.list("article_list")).toMatchObject([{ state: "queued" }]);
  await desk.advance({ minutes: 5 });
  expect(await desk.list("article_list")).toMatchObject([{ state: "draft" }]);
});

test("a faulty deployment fails both, each fault with its cure", async () => {
  const unset = ["PAGES_API_TOKEN", "CLOUDFLARE_ACCOUNT_ID", "MAIL_ACCOUNTS", "TURNSTILE_SECRET", "SANDBOX_IMAGE"];
  const config = {
    ANTHROPIC_API_KEY: "revoked",
    TRAFFIC_ACCOUNTS: "{",
    ...Object.fromEntries(unset.map((name) => [name, ""])),
  };
  const broken = await startDesk({
    config,
    settings: { articles: { translationModel: "claude-hiaku" }, proposals: { turnstileSiteKey: "sample-site-key" } },
    publisher: false,
  });
  await broken.sql("delete from d1_migrations where name like '0001%'");
  await broken.stack.tick();
  await broken.moveClock({ minutes: 9 });
  expect(await faults(broken)).toEqual({
    secrets: expect.stringMatching(
      /PAGES_API_TOKEN is missing.*deploy --secret TURNSTILE_SECRET.*TRAFFIC_ACCOUNTS is faulty.*Pages answered/s,
    ),
    bindings: expect.stringContaining("lacks CLOUDFLARE_ACCOUNT_ID"),
    migrations: expect.stringContaining("lacks 0001_"),
    tick: expect.stringContaining("9 minutes ago"),
    models: expect.stringMatching(/claude-hiaku has no price.*invalid x-api-key/),
    image: expect.stringMatching(/names no image.*without --no-image/),
    "mail records": expect.stringContaining("Mail is off"),
  });
  expect((await tried(broken, ["model", "chat", "mail"])).map(({ state }) => state)).toEqual([
    "ok",
    "failed",
    "failed",
    "skipped",
  ]);
  await broken.call("switch_off");
  expect(await tried(broken, ["mcp"])).toMatchObject([
    { state: "failed", detail: expect.stringContaining("nightdesk resume") },
  ]);
});

test("on a new deployment news waits for a person until enough has been cleared", async () => {
  const fresh = await startDesk({
    config: { APPROVE_FIRST: "1" },
    settings: { articles: { perDay: 1 } },
    sample: true,
    publisher: false,
  });
  await fresh.run("content-engine");
  const [{ id }] = await fresh.list("approval_list", { kind: "article" });
  expect(JSON.stringify(await fresh.call("approval_show", { id }))).toContain("first news articles");
  await fresh.decide(id, "approve");
  await fresh.edit("settings.yaml", (body) => body.replace("perDay: 1", "perDay: 2"));
  await fresh.run("content-engine");
  expect(await fresh.list("article_list")).toMatchObject([{ state: "queued" }, { state: "queued" }]);
});

test("a rehearsal's backup cannot be restored anywhere but in a rehearsal", async () => {
  const { id } = await desk.call("backup_create");
  await desk.drain();
  await desk.restart({ config: { REHEARSAL: "" } });
  await expect(desk.call("backup_restore", { id })).rejects.toThrow("a backup of a rehearsal");
});
