import { writeFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bugReport } from "../../cli/checkup/bug-report.ts";
import type { Check } from "../../cli/checkup/check.ts";
import { doctor } from "../../cli/checkup/doctor.ts";
import { type Proving, verify } from "../../cli/checkup/verify.ts";
import { Client, serverFile } from "../../cli/client.ts";
import { AUDIENCES, LOCAL_ADMIN } from "../../local/outside.ts";
import { nightdesk } from "../support/command.ts";
import { openTestDesk, startDesk, type TestDesk, until } from "../support/desk.ts";
import { type AccessEdge, accessEdge, SERVER } from "./access/edge.ts";

const RECORDS = {
  "cf-bounce.mail.nightdesk.example": "v=spf1 include:_spf.mx.cloudflare.net ~all",
  "cf-bounce._domainkey.mail.nightdesk.example": "v=DKIM1; p=MIIB",
  "_dmarc.nightdesk.example": "v=DMARC1; p=reject",
};
const MAIL_ACCOUNTS = JSON.stringify({
  main: { address: "desk@mail.nightdesk.example", identity: "Sample Publishing", transport: "cloudflare" },
});

let desk: TestDesk;

beforeAll(async () => {
  const settings = {
    mail: { operator: "operator@sample.example" },
    announcements: { webhook: "https://hooks.sample.example/" },
  };
  desk = await openTestDesk({ settings, sandboxed: true, config: { MAIL_ACCOUNTS } });
});
afterAll(() => desk.close());

/** What doctor finds through Access, signed in as the admin. `change` may set Access up wrongly first. */
async function examined(at: TestDesk, change: (edge: AccessEdge) => unknown = () => {}) {
  const edge = accessEdge(at);
  const token = await at.outside.access.token({ email: LOCAL_ADMIN, audience: AUDIENCES.api, now: at.stack.now() });
  const credentials = async () => ({ "cf-access-token": token });
  change(edge);
  return doctor(new Client({ url: SERVER, dir: at.dir, credentials, fetch: edge.send }), at.stack.now(), {
    send: edge.send,
    resolveTxt: async (name) => (name in RECORDS ? [[RECORDS[name]]] : []),
    resolveMx: async () => [{ exchange: "mx.sample.example" }],
  });
}

const notOk = (checks: Check[]) =>
  Object.fromEntries(checks.filter(({ state }) => state !== "ok").map(({ check, detail }) => [check, detail]));

const faults = async (...how: Parameters<typeof examined>) => notOk((await examined(...how)).checks);

const tried = (at: TestDesk, only: string[], change: Partial<Proving> = {}) =>
  Array.fromAsync(
    verify(
      {
        client: at.client(false),
        needsPerson: ({ id }) => at.decide(id, "approve"),
        statusAt: async (url) => (await at.visit(url.slice(new URL(url).origin.length))).status,
        ...change,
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
  const misplaced = ({ api, open }: AccessEdge) => ([api.paths, open.paths] = [["/api"], []]);
  expect(await faults(desk, misplaced)).toEqual({
    closed: expect.stringContaining("Access is not in front of /mcp,"),
    open: expect.stringContaining("Readers cannot reach /api/agent-status."),
  });
  const forEverybody = (edge: AccessEdge) => {
    const { send } = edge;
    edge.send = (url, init) => (url.pathname.startsWith("/cockpit") ? desk.stack.fetch : send)(url, init);
  };
  expect(await faults(desk, forEverybody)).toEqual({
    closed: expect.stringContaining("A stranger is not refused at /cockpit,"),
    person: expect.stringContaining("passes as a person"),
  });
});

test("doctor finds a sign-in of the API that passes as a person, and Managed OAuth on the wrong application", async () => {
  expect(await faults(desk, (edge) => (edge.sharesSignIns = true))).toEqual({
    person: expect.stringMatching(/sign-in passes as a person.*cookie passes as a person.*application of its own/),
  });
  expect(await faults(desk, ({ api, cockpit }) => ([api.oauth, cockpit.oauth] = [undefined, api.oauth]))).toEqual({
    person: expect.stringContaining("has Managed OAuth, so a program can sign in as a person. Switch it off"),
    login: expect.stringContaining("needs Managed OAuth on the API's"),
  });
});

test("a bug report repeats nothing that the deployment, Access, DNS or an error says", async () => {
  const planted = "sk-planted Ada Planted ada@planted.example https://planted.example/";
  const found = await examined(desk);
  const report = await bugReport(found, desk.stack.now());
  expect(JSON.stringify(report)).not.toMatch(/other|example|sample/i);
  expect(report).toMatchObject({ minutesSinceTick: 0, facts: { senders: [{ transport: "cloudflare" }] } });
  // Each text, number and flag is replaced, and each object gains a field.
  const poisoned = (value: unknown): any => {
    if (Array.isArray(value)) return [...value.map(poisoned), poisoned(value[0])];
    if (typeof value !== "object" || value === null) return planted;
    return Object.fromEntries([...Object.entries(value), [planted]].map(([name, one]) => [name, poisoned(one)]));
  };
  const fromPoison = await bugReport(poisoned({ ...found, apiFault: "" }), desk.stack.now());
  expect(JSON.stringify(fromPoison)).not.toMatch(/planted/i);

  const failing = await examined(desk, (edge) => (edge.send = () => Promise.reject(new Error(planted))));
  expect(notOk(failing.checks)).toMatchObject({ api: expect.stringContaining(planted) });
  const ofFailure = await bugReport(failing, desk.stack.now());
  expect(ofFailure).toMatchObject({ apiFault: "UNREACHABLE" });
  expect(JSON.stringify(ofFailure)).not.toMatch(/planted|example/i);
});

test("verify, as a command, proves every part and leaves no test article behind", async () => {
  const { url, siteUrl } = desk.stack;
  await writeFile(serverFile(desk.dir), JSON.stringify({ url, siteUrl, dir: desk.dir }));
  const { status, lines } = await nightdesk(desk.dir, "verify", "--state", desk.dir, "--json");
  expect(lines.filter(({ state }) => state !== "ok")).toEqual([]);
  expect([status, lines.map(({ check }) => check).join()]).toEqual([
    0,
    "start,sandbox,shell,model,mcp,lessons,links,chat,push,mail,mail-in,article,takedown",
  ]);
  expect(desk.outside.mail.mailbox.to("operator@sample.example")).toMatchObject([
    { subject: "A test mail from Nightdesk" },
  ]);
  expect(desk.outside.ntfy.messages).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/^A test push/) }),
  );
  expect(await desk.list("article_list")).toEqual([]);
  await desk.drain();
  expect([desk.stack.boxes.running(), await desk.list("approval_list")]).toEqual([[], []]);
  expect(await desk.list("release_list")).toMatchObject([{ state: "live" }, { state: "live" }]);
  expect((await desk.visit("/articles/nightdesk-test-article/")).status).toBe(404);
  expect(await desk.sql("select id from outbox where kind = 'announcement'")).toEqual([]);
});

test("verify finds a refused push, replies that bounce or vanish, and a cache that outlasts a takedown", async () => {
  const { ntfy, mail } = desk.outside;
  ntfy.faults.add({ fault: "server-error" });
  mail.post.faults.add({ fault: "no-subaddressing" });
  const cache = new Set<string>();
  async function statusAt(url: string): Promise<number> {
    const status = cache.has(url) ? 200 : (await desk.visit(url.slice(new URL(url).origin.length))).status;
    if (status === 200) cache.add(url);
    return status;
  }
  expect(notOk(await tried(desk, ["push", "mail-in", "article", "takedown"], { statusAt, lingerMs: 0 }))).toEqual({
    push: expect.stringMatching(/ntfy answered 500.*Check notifications.ntfy/),
    "mail-in": expect.stringMatching(/bounced.*send desk@mail.nightdesk.example to the Worker.*subaddressing/),
    takedown: expect.stringContaining("a cache still gives it to readers. Purge it"),
  });

  mail.post.faults.add({ fault: "lost" });
  const waiting = tried(desk, ["mail-in"]);
  await until(() => mail.post.faults.struck.includes("lost"));
  await desk.drain();
  await desk.moveClock({ minutes: 6 });
  expect(notOk(await waiting)).toEqual({ "mail-in": expect.stringMatching(/has not come in.*subaddressing/) });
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
  expect((await tried(desk, ["article"], { needsPerson: ({ id }) => desk.decide(id, "reject") }))[1]).toMatchObject({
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
    settings: {
      notifications: {},
      articles: { translationModel: "claude-hiaku" },
      proposals: { turnstileSiteKey: "sample-site-key" },
    },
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
  expect(await tried(broken, ["shell", "model", "chat", "push", "mail", "mail-in"])).toMatchObject([
    { check: "start", state: "ok" },
    { check: "shell", state: "failed", detail: expect.stringMatching(/did not start.*without --no-image/) },
    ...["model", "chat"].map((check) => ({ check, state: "failed" })),
    ...["push", "mail", "mail-in"].map((check) => ({ check, state: "skipped" })),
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
