import { readFile } from "node:fs/promises";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { saying } from "../../local/rehearsal/conversation.ts";
import { rehearse } from "../../local/rehearsal/rehearse.ts";
import { addPaper, echo } from "../chat/support.ts";
import { openBrowser, openTab, scrollsSideways, seriousFindings } from "../support/browser.ts";
import { openTestDesk, type TestDesk } from "../support/desk.ts";

const HOSTILE = `<img id=injected src=x><script>document.write("<b id=injected>")</script>`;

let desk: TestDesk;
let browser: Browser;
beforeAll(async () => {
  [desk, browser] = await Promise.all([openTestDesk({ publisher: false }), openBrowser()]);
  await desk.call("switch_off", { name: "content-engine" });
});
afterAll(async () => {
  await browser.close();
  await desk.close();
});

const press = (tab: Page, name: string) => tab.getByRole("button", { name, exact: true }).click();
const sees = (tab: Page, text: string | RegExp) => tab.locator("#conversation").getByText(text).first().waitFor();
async function begin(tab: Page, kind: string) {
  await tab.goto(`${desk.stack.url}/cockpit/main/chat`);
  await press(tab, `New ${kind} chat`);
}
async function say(tab: Page, text: string) {
  await tab.getByLabel("Message").fill(text);
  await Promise.all([tab.waitForEvent("load"), press(tab, "Send")]);
}

test("a person chats, stops in mid-turn, goes on, starts an article and approves its gate", async () => {
  await addPaper(desk);
  await desk.drain();
  const tab = await openTab(browser, "desktop");
  await begin(tab, "desk");
  const release = Promise.withResolvers<void>();
  desk.outside.model.answerWith(() =>
    release.promise.then(() => saying(`A long answer that is never finished. ${HOSTILE}`)),
  );
  desk.outside.model.faults.add({ fault: "stall-stream" });
  await say(tab, HOSTILE);
  release.resolve();
  await sees(tab, "A long answer");
  expect(await tab.locator("#injected").count()).toBe(0);
  await tab.getByLabel("Message").fill("Half written");
  await Promise.all([tab.waitForEvent("load"), press(tab, "Stop")]);
  await sees(tab, "Stopped. You can go on.");
  expect(await tab.getByLabel("Message").inputValue()).toBe("Half written");
  await tab.locator("#draft").waitFor({ state: "detached" });

  desk.outside.model.answerWith(rehearse);
  await say(tab, "Draft a piece on drying sample towels");
  await sees(tab, "propose an article");
  await press(tab, "Start");
  await sees(tab, /^Started/);
  await desk.drain();
  await desk.advance({ minutes: 1 });
  await sees(tab, "Waits for a person");
  await sees(tab, /48 sample households/);
  expect(await seriousFindings(tab)).toEqual([]);
  const [{ id }] = await desk.list("approval_list");
  await press(tab, "Approve");
  await sees(tab, /^approved$/);
  expect(await desk.call("approval_show", { id })).toMatchObject({ state: "approved" });
});

test("on a phone, a person uploads a table and downloads its chart", async () => {
  const tab = await openTab(browser, "phone", "dark");
  await begin(tab, "work");
  await tab.getByText("Add a file…").click();
  await tab
    .locator("input[type=file]")
    .setInputFiles({ name: "visits.csv", mimeType: "text/csv", buffer: Buffer.from("Month,Visits\nMay,3\nJune,5\n") });
  await press(tab, "Add the file");
  await tab.getByRole("link", { name: "visits.csv" }).waitFor();
  await say(tab, "Chart this");
  const [download] = await Promise.all([
    tab.waitForEvent("download"),
    tab.getByRole("link", { name: "chart.svg" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("chart.svg");
  expect(await readFile(await download.path(), "utf8")).toContain("Month: June; Visits: 5");
  await tab.waitForFunction("document.querySelector('#files img').naturalWidth > 0");
  expect(await scrollsSideways(tab)).toBe(false);
  expect(await seriousFindings(tab)).toEqual([]);
});

test("a conversation works without script, and no other page may load one", async () => {
  desk.outside.model.answerWith(echo);
  const tab = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await begin(tab, "desk");
  await say(tab, HOSTILE);
  await desk.drain();
  const conversation = await tab.reload();
  await sees(tab, "Heard: <img id=injected");
  expect(conversation?.headers()["content-security-policy"]).toContain(
    `script-src ${desk.stack.url}/cockpit/main/chat/live.js;`,
  );
  const list = await tab.goto(`${desk.stack.url}/cockpit/main/chat`);
  expect(list?.headers()["content-security-policy"]).not.toContain("script-src");
});
