import { parseHTML } from "linkedom";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LOCAL_ADMIN } from "../../local/outside.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";

const [VIEWER, ADMIN] = ["viewer@sample.example", "second@sample.example"];
const TOPIC = "only-we-know";
let desk: TestDesk;

beforeAll(async () => {
  desk = await openTestDesk({ publisher: false, settings: { notifications: { ntfy: { topic: TOPIC } } } });
  await desk.stack.control({ queuesDown: true });
  await desk.person("person_set", { identity: VIEWER, role: "viewer" });
  await desk.person("person_set", { identity: ADMIN, role: "admin" });
});
afterAll(() => desk.close());

/** A browser without script, which keeps its cookies. */
function visitor() {
  const cookies = new Map<string, string>();
  async function request(path: string, body?: FormData | URLSearchParams) {
    const headers = { accept: "text/html", origin: desk.stack.url, cookie: [...cookies.values()].join("; ") };
    const url = new URL(path, `${desk.stack.url}/cockpit/main/`);
    const response = await fetch(url, { method: body ? "POST" : "GET", headers, body, redirect: "manual" });
    for (const [cookie] of response.headers.getSetCookie().map((one) => one.split(";")))
      cookies.set(cookie.split("=")[0], cookie);
    const html = await response.text();
    if (response.status === 303) return request(response.headers.get("location"));
    const { document } = parseHTML(html);
    const textOf = (selector: string) => document.querySelector(selector)?.textContent;
    /** Sends the first form whose plan has these words, with what it holds and what is typed over that. */
    function send(operation: string, typed: Record<string, string | File> = {}, words = "") {
      const form = [...document.querySelectorAll(`form[action$="/${operation}"]`)].find((one) =>
        one.innerHTML.includes(words),
      );
      const data = new FormData();
      for (const control of form.querySelectorAll("input:not([type=checkbox], [type=file]), textarea, select"))
        data.set(control.name, control.tagName === "TEXTAREA" ? control.value.slice(1) : (control.value ?? ""));
      for (const [name, value] of Object.entries(typed)) data.set(name, value);
      return request(form.getAttribute("action"), data);
    }
    return { html, send, textOf, status: response.status, text: textOf("main"), notice: textOf("[role=status]") };
  }
  return request;
}

const open = visitor();
const csv = (text: string) => ({ file: new File([text], "contacts.csv") });

test("a double tap queues one run and says so, and a held run shows when it ran", async () => {
  const page = await open("tasks");
  expect((await page.send("task_run", {}, "content-engine")).notice).toBe("A run of content-engine is queued.");
  await desk.sql(
    "update runs set state = 'done', due_at = null, started_at = at + 7200000 where task = 'content-engine'",
  );
  const again = await page.send("task_run", {}, "content-engine");
  expect(again.notice).toContain("It was sent twice, and done once.");
  expect(await desk.list("run_list", { task: "content-engine" })).toHaveLength(1);
  expect(again.text).toMatch(/Duetoday 07:5\dStartedtoday 09:5\d/);
});

test("a second pull of the kill switch keeps the first reason, and a stale Resume shows the new one", async () => {
  const [mine, theirs] = [await open("switches"), await open("switches")];
  await theirs.send("switch_off", { reason: "A complaint." }, "global");
  const resume = await open("switches/resume?name=global");
  await desk.moveClock({ minutes: 1 });
  expect((await mine.send("switch_off", { reason: "A wrong figure." }, "global")).notice).toContain("off already");
  const conflict = await resume.send("switch_on");
  expect(conflict.text).toContain("The global switch is off: A complaint. Also: A wrong figure.");
  expect((await conflict.send("switch_on")).notice).toBe("The global switch is on.");
});

test("an edit of a profile keeps a colleague's, takes a bare host name, and its removal asks first", async () => {
  await (await open("contacts")).send("contact_import", csv("name,city\nSample Bakery,Bern\n"));
  const [{ id }] = await desk.list("profile_list");
  await desk.person("profile_publish", { id });
  const mine = await open(`directory/${id}`);
  await desk.person("profile_edit", { id, city: "Thun", description: "Theirs." });
  const conflict = await mine.send("profile_edit", { website: "bakery.example", description: "Mine." });
  expect([conflict.status, conflict.text]).toEqual([409, expect.stringContaining("Theirs.")]);
  const saved = await conflict.send("profile_edit");
  expect(await desk.call("organisation_show", { id })).toMatchObject({
    city: "Thun",
    description: "Mine.",
    website: expect.stringMatching(/^https:\/\/bakery\.example/),
  });

  const question = await saved.send("profile_remove");
  expect(question.textOf(".goes")).toContain("The profile of Sample Bakery");
  expect(await desk.call("profile_show", { id })).toMatchObject({ state: "listed" });
  await question.send("profile_remove");
  expect(await desk.call("profile_show", { id })).toMatchObject({ state: "removed" });
});

test("an import that takes no row is shown as a failure with each row's cause, and counts are of what was done", async () => {
  const rows = Array.from({ length: 20 }, (_, n) => `,not an address ${n}\n`).join("");
  const failed = await (await open("contacts")).send("contact_import", csv(`name,email\n${rows}`));
  expect(failed.textOf(".bad[role=status]")).toMatch(/^Rows taken: 0\..*\nRow 21: /s);

  await failed.send("contact_import", csv("name\nSample Mill\nSample Forge\nCall 044 668 18 00\n"));
  const published = await (await open("directory")).send("profile_publish", {}, "Publish every");
  expect(published.notice).toContain("Profiles on their way to the site: 2.");
  expect((await open("directory?find=nobody")).text).toContain("No organisation matches.");
  const [{ id }] = await desk.list("profile_list", { find: "Mill" });
  const merging = await (await open(`directory/${id}/merge?find=Forge`)).send("organisation_merge");
  expect(merging.textOf(".goes")).toContain("Sample Forge as an organisation of its own.");
  expect((await open("contacts?find=nobody")).text).toContain("No contact matches.");
});

test("a name in use is said beside the name, and a rule or a lesson says that it will be public", async () => {
  const page = await open("documents/new/rule");
  expect(page.text).toContain("This rule will be public");
  expect((await open("lessons")).text).toContain("This lesson will be public");
  const refused = await page.send("document_save", { "changes.0.path": "rules/02-tone.md" });
  expect(refused.textOf("label .fault")).toMatch(/^The name rules\/02-tone.md is in use\./);
});

test("the audit log names the person and the role, and links to them", async () => {
  const [{ id }] = (await desk.list("person_list")).filter(({ identity }) => identity === VIEWER);
  const page = await open(`audit?subject=${id}`);
  expect(page.textOf("tbody")).toContain("role: viewer");
  expect(page.textOf("tbody a[href$='/people']")).toBe(VIEWER);
  expect((await open("audit")).textOf("tbody")).toContain("Sample Bakery");
});

test("another currency converts what was spent, and waits for a run that is spending", async () => {
  await desk.sql(
    "insert into tallies (owner_id, name, period, used) values ('main', 'cost', '2027-02-02', 8500000), ('main', 'mails', '2027-02-02', 85)",
  );
  await desk.sql("update runs set cost = 850000, max_cost = 1700000, state = 'running' where task = 'content-engine'");
  const change = () => desk.person("settings_change", { settings: { money: { currency: "USD", perDollar: 1 } } });
  await expect(change()).rejects.toMatchObject({ code: "BUSY" });
  await desk.sql("update runs set state = 'done' where task = 'content-engine'");
  await change();
  expect(await desk.call("cost_show")).toMatchObject({ currency: "USD", total: 10 });
  expect(await desk.list("run_list", { task: "content-engine" })).toMatchObject([{ cost: 1 }]);
  expect(await desk.sql("select used from tallies where name = 'mails'")).toEqual([{ used: 85 }]);
});

test("a token's looser setting waits, and a viewer sees the ntfy topic neither there nor in the file", async () => {
  const changed = await desk.call("settings_change", {
    settings: { notifications: { ntfy: { topic: `${TOPIC}-too` } } },
  });
  expect(changed.message).toBe("Waiting for an admin: settings.yaml.");
  const [{ id }] = await desk.list("approval_list", { kind: "document" });
  const asViewer = visitor();
  await asViewer("/local/person", new URLSearchParams({ person: VIEWER }));
  for (const path of [
    "documents/show?path=settings.yaml",
    "documents/show?path=settings.yaml&version=1",
    "settings/notifications",
    `approvals/${id}`,
  ]) {
    const { status, html } = await asViewer(path);
    expect([path, status, html.includes(TOPIC), (await open(path)).html.includes(TOPIC)]).toEqual([
      path,
      200,
      false,
      true,
    ]);
  }
});

test("a work chat's file is deleted after a question", async () => {
  const { id } = await desk.person("chat_open", { kind: "work" });
  const added = await (await open(`chat/${id}`)).send("chat_attach", { file: new File(["a,b"], "figures.csv") });
  const deleted = await (await added.send("chat_detach")).send("chat_detach");
  expect(deleted.notice).toBe("figures.csv is deleted.");
  expect(await desk.person("chat_show", { id })).toMatchObject({ files: [] });
  expect((await open(`chat/${id}/files/figures.csv`)).status).toBe(404);
});

test("giving up one's own admin role asks first, and removing another's does not", async () => {
  const asAdmin = visitor();
  await asAdmin("/local/person", new URLSearchParams({ person: ADMIN }));
  const [own, other] = [ADMIN, VIEWER].map(
    async (who) => (await desk.list("person_list")).find(({ identity }) => identity === who).id,
  );
  const people = await asAdmin("people");
  expect((await people.send("trash_put", {}, await other)).notice).toContain("Moved to the trash");
  expect((await people.send("trash_put", {}, await own)).textOf(".goes")).toContain("Your own admin role.");
  expect((await people.send("person_set", { role: "editor" }, ADMIN)).textOf(".goes")).toContain(
    "Your own admin role.",
  );
});

test("the local stack moves its clock forward, and the Worker itself knows neither that nor the chosen person", async () => {
  const before = desk.stack.now().getTime();
  expect((await open("/local/clock", new URLSearchParams({ hours: "-1" }))).status).toBe(400);
  expect((await open("/local/clock", new URLSearchParams({ hours: "3" }))).text).toContain(`You are ${LOCAL_ADMIN}`);
  expect((await desk.call("status_show")).lastTickAt >= new Date(before + 3 * 3_600_000).toISOString()).toBe(true);

  const direct = (path: string) =>
    desk.stack.runtime.fetch(
      new Request(`https://desk.example${path}`, { headers: { cookie: `local-person=${LOCAL_ADMIN}` } }),
    );
  expect([(await direct("/local")).status, (await direct("/cockpit/main/today")).status]).toEqual([404, 401]);
  expect(desk.logged).toEqual([]);
});
