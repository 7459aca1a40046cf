import { readFile } from "node:fs/promises";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Operation } from "../../core/base/operation.ts";
import { partsOf } from "../../core/base/parts.ts";
import { areas } from "../../workers/areas.ts";
import { fieldsOf } from "../../workers/cockpit/forms/fields.ts";
import { openBrowser } from "../support/browser.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";
import { contested, rightValues, wrongValues } from "./forms/samples.ts";

const HOME = "/cockpit/main/";
const ASKS = "This cannot be undone";
const CONFLICT = "This was changed while you had it open";
const VALIDATOR_TEXT =
  /✖|→ at |Invalid (input|option|URL|string|ISO|email)|Too (big|small):|Unrecognized key|"code": ?"invalid_|\[object /;

const operations = partsOf(areas, "operations").filter(
  ({ callers, reads, noForm }) => callers.includes("operator") && !reads && !noForm,
);

let desk: TestDesk;
let browser: Browser;
let tab: Page;

beforeAll(async () => {
  [desk, browser] = await Promise.all([openTestDesk({ sample: true, publisher: false }), openBrowser()]);
  await desk.run("content-engine");
  await desk.stack.control({ queuesDown: true });
  await desk.person("person_set", { identity: "viewer@sample.example", role: "viewer" });
  // The cockpit's policy allows a page no requests of its own.
  tab = await (await browser.newContext({ bypassCSP: true })).newPage();
});

afterAll(async () => {
  await browser.close();
  await desk.close();
});

const open = (page: string) => tab.goto(`${desk.stack.url}${HOME}${page}`);
const press = (name: string) => tab.getByRole("button", { name, exact: true }).first().click();

async function inPage(name: "load" | "send", ...values: unknown[]) {
  const page: any = await tab.evaluate(([name, values]: any) => (globalThis as any)[name](...values), [name, values]);
  expect.soft(page.status, JSON.stringify(values).slice(0, 100)).toBeLessThan(500);
  expect.soft(page.text).not.toMatch(VALIDATOR_TEXT);
  return page;
}

const timesDone = async (name: string) =>
  (
    await desk.sql("select count(*) as n from audit where action = ? and result = 'OK' and actor like 'person:%'", name)
  )[0].n;

/** Where the first form that a crawl would find shows too little of its operation. */
const PAGES = {
  document_save: "documents/edit?path=rules/02-tone.md",
  document_rollback: "documents/show?path=rules/02-tone.md&version=1",
  settings_change: "settings/site",
  switch_on: "switches/resume?name=global",
};

/** The table with the things of the operations that start with a word, where it is not that word's plural. */
const TABLES = {
  image: "assignments",
  profile: "organisations",
  mail: "inbound_mails",
  chat: "conversations",
  extraction: "sources",
};

/** The id of the newest thing that an operation is about, for a form that asks for one. */
async function idFor(name: string) {
  const [word] = name.split("_");
  const [row] = await desk
    .sql(`select id from ${TABLES[word] ?? `${word}s`} order by seq desc limit 1`)
    .catch(() => []);
  return row && { id: row.id };
}

/** Pages that differ only in an id are of one kind. */
const kindOf = (address: string) => address.replace(/=[^&]*/g, "").replace(/[^/]*(_|%3A)[^/?]*/g, "*");

/** A page for each operation that one offers, by following a link of each kind. */
async function crawl() {
  const addresses = new Map([HOME + "today"].map((address) => [kindOf(address), address]));
  const offers = new Map(Object.entries(PAGES).map(([name, page]) => [name, HOME + page]));
  for (const address of addresses.values()) {
    const { links, operations } = await inPage("load", address);
    for (const name of operations) if (!offers.has(name)) offers.set(name, address);
    for (const link of links)
      if (!link.startsWith(`${HOME}site`) && !addresses.has(kindOf(link))) addresses.set(kindOf(link), link);
  }
  return offers;
}

function expectKept(name: string, page: any, typed: Record<string, unknown>) {
  const texts = Object.entries(typed).filter(([, value]) => typeof value === "string");
  if (texts.length > 0)
    expect.soft(page.form?.values, `${name} keeps what was typed`).toMatchObject(Object.fromEntries(texts));
}

/** Sends a form, and answers yes if it asks. */
async function send(name: string, form: any, values: Record<string, unknown>, times = 1) {
  const before = await timesDone(name);
  let page = await inPage("send", form.handle, values, times);
  const asked = page.title === ASKS;
  if (asked) {
    expect.soft(await timesDone(name), `${name} waits for the answer`).toBe(before);
    expectKept(name, page, values);
    page = await inPage("send", page.form.handle, {}, times);
  }
  const done = (await timesDone(name)) - before;
  if (done === 0 && page.title !== CONFLICT) {
    expect.soft(page.refused, `${name} says why it did nothing`).toBe(true);
    expectKept(name, page, values);
  }
  return { page, done, asked };
}

const seen = { wrong: [] as string[], done: [] as string[], asked: [] as string[], conflict: [] as string[] };

async function walk(operation: Operation, address: string) {
  const { name } = operation;
  const { form } = await inPage("load", address, name);
  if (!form) return walk(operation, `${HOME}do/${name}`);
  const fields = fieldsOf(operation, form.plan);

  const wrong = wrongValues(fields);
  if (Object.keys(wrong).length > 0) {
    const { page, done } = await send(name, form, wrong);
    expect.soft([done, page.faults.length > 0], `${name} sent wrong`).toEqual([0, true]);
    for (const fault of page.faults) expect.soft(fault, name).toMatch(/^[A-Z].* .*\.$/s);
    seen.wrong.push(name);
  }

  const stale = (await inPage("load", address, name)).form;
  const id = "id" in form.plan.fields && (await idFor(name));
  const [first, second] = (["first", "second"] as const).map((word) => ({ ...rightValues(name, fields, word), ...id }));
  const twice = await send(name, form, first, 2);
  expect.soft(twice.done, `${name} sent twice`).toBeLessThanOrEqual(1);
  if (twice.done === 0) return;
  seen.done.push(name);
  if (twice.asked) seen.asked.push(name);

  const late = await send(name, stale, second);
  const namesOneThing = fields.length > 0 || operation.subject || "id" in form.plan.fixed;
  if (form.plan.drawn === undefined || !namesOneThing || late.page.refused) return;
  expect.soft([late.done, late.page.title], `${name} sent stale`).toEqual([0, CONFLICT]);
  if (late.page.title !== CONFLICT) return;
  expectKept(name, late.page, second);
  const theirs = first[contested(name, fields)?.name];
  if (theirs)
    expect.soft(late.page.text, `${name} shows the other change`).toContain(
      theirs
        .trim()
        .split(/\n|\. /)
        .at(-1),
    );
  if ((await send(name, late.page.form, {})).done === 1) seen.conflict.push(name);
}

const notice = () => tab.getByRole("status").innerText();
const field = (label: string) => tab.getByLabel(new RegExp(`^${label}`)).first();
const settingsFile = async () => (await desk.call("document_show", { path: "settings.yaml" })).body;

test("settings are changed in a form, which keeps the file's comments and shows a colleague's change", async () => {
  await desk.edit("settings.yaml", (body) => body.replace("month: 600", "month: 600 # Agreed in May."));
  await open("settings/money");
  expect(await tab.locator("label", { hasText: "calendar month" }).innerText()).toContain("Default: 600.");
  await field("Month").fill("450");
  await field("Currency").fill("francs");
  await tab.getByRole("group", { name: "A new row" }).getByLabel("Name").fill("writer");
  await tab.getByRole("group", { name: "A new row" }).getByLabel("Value").fill("3");
  await press("Save");
  expect(await tab.locator("label:has(.fault)").innerText()).toMatch(/^Currency.*Use a code such as CHF\.$/s);

  await desk.person("settings_change", { settings: { money: { month: 500, daySoft: 20 } } });
  await field("Currency").fill("CHF");
  await press("Save");
  await tab.getByRole("heading", { name: CONFLICT }).waitFor();
  expect(await tab.locator("main").innerText()).toMatch(/The other change.*operator@nightdesk.example.*600.*500/s);
  await press("Save");
  expect(await notice()).toBe("Saved.");
  expect(await settingsFile()).toMatch(/daySoft: 20\n.*month: 450 # Agreed in May\..*writer: 3/s);
});

test("a schedule is set and shown in words, and one with 60 slots in an hour gets a warning", async () => {
  await open("tasks/schedule?task=planner");
  expect([await field("At").inputValue(), await field("Monday").isChecked()]).toEqual(["06:00", true]);
  await field("At").fill("07:15");
  await field("Thursday").check();
  await press("Save");
  expect(await notice()).toBe("At 07:15, only on Monday and Thursday: planner is next due on 2027-02-04 at 07:15.");
  expect(await tab.locator("main time").count()).toBe(5);

  await field("How often").selectOption("cron");
  await field("Cron fields").fill("* 8 * * *");
  await press("Save");
  expect(await notice()).toContain("but planner is due 60 times in an hour");
});

test("a topic survives a search, takes a category by its name, and its time opens as it was set", async () => {
  await open("topics/new");
  await field("Topic").fill("Benches in parks");
  await field("Search your papers").fill("Sampleton");
  await press("Search");
  await press("Choose it");
  await field("Category").selectOption({ label: "Research" });
  await press("Start on it");
  expect(await notice()).toContain("The topic");
  const id = tab.url().split("/").at(-1);
  expect(await desk.call("assignment_show", { id })).toMatchObject({
    title: "Benches in parks",
    papers: [expect.any(String)],
  });

  await desk.person("article_schedule", { id, at: "2027-04-01T08:00" });
  await tab.reload();
  expect(await tab.locator("input[type=datetime-local]").inputValue()).toBe("2027-04-01T08:00");
});

test("a chat message that the network loses is still in its box, and one that arrives is not", async () => {
  const { id } = await desk.person("chat_open", { kind: "work" });
  await open(`chat/${id}`);
  await field("Message").fill("A long thought.");
  await tab.route("**/do/chat_send", (route) => route.fulfill({ status: 504, body: "No connection" }), { times: 1 });
  await press("Send");
  await tab.getByText("No connection").waitFor();
  await open(`chat/${id}`);
  expect(await field("Message").inputValue()).toBe("A long thought.");
  await press("Send");
  await tab.locator(".by-person").waitFor();
  await tab.waitForLoadState();
  expect(await field("Message").inputValue()).toBe("");
});

test("every form, sent wrong, twice and stale, does its work once and loses no input", async () => {
  await open("trash");
  await tab.evaluate(await readFile(new URL("forms/in-page.js.txt", import.meta.url), "utf8"));
  const left = new Set(operations);
  async function walkThose(offers: Map<string, string>, wanted: (operation: Operation) => boolean) {
    for (const operation of [...left].filter(wanted)) {
      left.delete(operation);
      await walk(operation, offers.get(operation.name) ?? `${HOME}do/${operation.name}`);
    }
  }
  // The first forms make the things that have the later ones, and what removes or renames them comes last.
  const removes = ({ name, destroys }: Operation) =>
    (destroys && !/_(add|set|attach)$/.test(name)) || /^(target_|suppression_|source_edit)/.test(name);
  const atFirst = await crawl();
  await walkThose(atFirst, (one) => atFirst.has(one.name) && !removes(one));
  const later = await crawl();
  await walkThose(later, (one) => !removes(one));
  await walkThose(later, () => true);

  expect(seen.wrong.length).toBeGreaterThan(45);
  expect(seen.done.length).toBeGreaterThan(45);
  expect(seen.asked).toEqual(expect.arrayContaining(["article_takedown", "contact_erase", "profile_remove"]));
  expect(seen.conflict).toEqual(
    expect.arrayContaining([
      "document_save",
      "settings_change",
      "person_set",
      "switch_on",
      "article_edit",
      "contact_edit",
    ]),
  );
  expect(desk.logged).toEqual([]);
}, 400_000);
