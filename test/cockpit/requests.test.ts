import { parseHTML } from "linkedom";
import { afterAll, beforeAll, expect, test } from "vitest";
import { AUDIENCES, LOCAL_ADMIN } from "../../local/outside.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";

const ORIGIN = "https://desk.example";
const [VIEWER, EDITOR] = ["viewer@sample.example", "editor@sample.example"];
let desk: TestDesk;

beforeAll(async () => {
  desk = await openTestDesk({ sample: true, publisher: false });
  await desk.person("person_set", { identity: VIEWER, role: "viewer" });
  await desk.person("person_set", { identity: EDITOR, role: "editor" });
  await desk.call("owner_add", { id: "second" });
  await desk.call("document_save", { changes: [{ path: "settings.yaml", body: "money: { month: 9000 }", base: 1 }] });
});
afterAll(() => desk.close());

async function send(path: string, { as = LOCAL_ADMIN, body = undefined as any, headers = {} } = {}) {
  const token = await desk.outside.access.token({ email: as, audience: AUDIENCES.cockpit, now: desk.stack.now() });
  const all = { "cf-access-jwt-assertion": token, accept: "text/html", origin: ORIGIN, ...headers };
  return desk.stack.runtime.fetch(
    new Request(`${ORIGIN}/cockpit${path}`, { method: body ? "POST" : "GET", headers: all, body }),
  );
}

const documentAt = async (path: string, options = {}) => parseHTML(await (await send(path, options)).text()).document;
const form = (plan = {}, typed = {}) =>
  new URLSearchParams({
    _plan: JSON.stringify({
      fixed: { name: "social" },
      fields: {},
      submit: "Go",
      back: "today",
      ...plan,
    }),
    ...typed,
  });

async function operationsOffered(as: string) {
  const [{ id }] = await desk.list("approval_list");
  const pages = [
    "today",
    "tasks",
    "switches",
    "sources",
    "people",
    "documents/show?path=rules/02-tone.md",
    `approvals/${id}`,
  ];
  const documents = await Promise.all(pages.map((page) => documentAt(`/main/${page}`, { as })));
  const forms = documents.flatMap((one) => [...one.querySelectorAll("form[method=post]")]);
  return new Set(forms.map((one) => one.getAttribute("action").split("/").at(-1)));
}

test("each role sees only the controls that it can use", async () => {
  const editors = [
    "switch_off",
    "task_run",
    "feed_add",
    "feed_test",
    "feed_trust",
    "source_add",
    "trash_put",
    "person_name",
  ];
  expect(await operationsOffered(VIEWER)).toEqual(new Set());
  expect(await operationsOffered(EDITOR)).toEqual(new Set(editors));
  expect([...(await operationsOffered(LOCAL_ADMIN))]).toEqual(
    expect.arrayContaining([...editors, "person_set", "approval_decide"]),
  );
});

test("the cockpit opens at the first owner and offers only the caller's others", async () => {
  expect((await send("")).headers.get("location")).toBe("/cockpit/main/today");
  const toSecond = "a[href='/cockpit/second/today']";
  expect((await documentAt("/main/today")).querySelectorAll(toSecond)).toHaveLength(1);
  expect((await documentAt("/main/today", { as: EDITOR })).querySelectorAll(toSecond)).toHaveLength(0);
  expect((await send("/second/today", { as: EDITOR })).status).toBe(403);
});

test("pages allow no script and are not stored; the style sheet is, but only for people with a role", async () => {
  const { headers } = await send("/main/today");
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; style-src 'self'; img-src/);
  expect(headers.get("content-security-policy")).not.toMatch(/script|unsafe/);
  expect(headers.get("cache-control")).toBe("no-store");
  expect((await send("/style.css")).headers.get("cache-control")).toBe("private, max-age=31536000, immutable");
  expect((await send("/style.css", { as: "stranger@sample.example" })).status).toBe(403);
});

test.each(["../second/today", "../../api/openapi.json", "%2e%2e/second/", "..\\..\\health"])(
  "a form never leads out of its owner's pages, as to %s",
  async (back) => {
    const response = await send("/main/do/switch_off", { body: form({ back }) });
    expect(response.headers.get("location")).toBe("/cockpit/main/");
  },
);

test("a notice is shown only from the cookie that the cockpit set, and only to that person", async () => {
  const [cookie] = (await send("/main/do/switch_off", { body: form({ fixed: { name: "healer" } }) })).headers
    .get("set-cookie")
    .split(";");
  const shownWith = async (cookie: string, as = LOCAL_ADMIN) =>
    (await documentAt("/main/today", { as, headers: { cookie } })).querySelector("[role=status]")?.textContent;
  expect(await shownWith(cookie)).toBe("The healer switch is off.");
  expect(await shownWith(`${cookie}0`)).toBeUndefined();
  expect(await shownWith(cookie, EDITOR)).toBeUndefined();
});

test.each([
  ["an unknown operation", "/main/do/nothing", { body: form() }, 404],
  [
    "a form from another site",
    "/main/do/switch_off",
    { body: form(), headers: { origin: "https://other.example" } },
    403,
  ],
  ["a body that is no form", "/main/do/switch_off", { body: "hello" }, 400],
  ["broken JSON", "/main/do/switch_off", { body: "{", headers: { "content-type": "application/json" } }, 400],
  ["a field that the operation lacks", "/main/do/switch_off", { body: form({ fields: { "constructor.x": {} } }) }, 400],
  ["a body over the limit", "/main/do/switch_off", { body: form({}, { more: "x".repeat(9 * 2 ** 20) }) }, 413],
  ["a cursor that is no number", "/main/runs?cursor=abc", {}, 400],
  ["an unknown run", "/main/runs/nothing", {}, 404],
  ["an unknown page", "/main/nothing", {}, 404],
])("%s is refused", async (_what, path, options, status) => {
  expect((await send(path, options)).status).toBe(status);
  expect(desk.logged).toEqual([]);
});

test("paging through a filtered list shows every run once", async () => {
  await desk.sql(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 120)
    insert into runs (owner_id, id, task, trigger, state, at, not_before)
    select 'main', 'old:' || i, 'old', 'event', iif(i % 2, 'failed', 'idle'), i, i from n`);
  const pages: string[][] = [];
  for (let path = "/main/runs?task=old&state=failed"; path; ) {
    const links = [...(await documentAt(path)).querySelectorAll("main a")];
    pages.push(links.filter((link) => link.textContent === "old").map((link) => link.getAttribute("href")));
    path = links
      .find((link) => link.textContent.includes("Older"))
      ?.getAttribute("href")
      .replace("/cockpit", "");
  }
  expect(pages.map((page) => page.length)).toEqual([25, 25, 10]);
  expect(new Set(pages.flat()).size).toBe(60);
});
