import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PAPERS, pdfOf } from "../editorial/papers.ts";
import { openBrowser, openTab, scrollsSideways, seriousFindings } from "../support/browser.ts";
import { nightdesk } from "../support/command.ts";
import { scratchDir, startDesk } from "../support/desk.ts";

const blocks = [
  { title: "Please note", text: "This is **no laundry advice**.", desks: ["studies"] },
  { text: "Only for the news desk.", desks: ["news"] },
];

test("a folder of PDFs goes through four gates to the live page, with a restart at each gate", async () => {
  const [desk, browser, folder] = await Promise.all([
    startDesk({ settings: { site: { blocks } } }),
    openBrowser(),
    scratchDir(),
  ]);
  onTestFinished(() => browser.close());
  const tab = await openTab(browser, "desktop");
  const open = (page: string) => tab.goto(`${desk.stack.url}/cockpit/main/${page}`);
  const loadedImages = () =>
    tab.locator("main img").evaluateAll((all: any[]) => all.map((image) => image.naturalWidth > 0));

  for (const [name, paper] of Object.entries(PAPERS)) await writeFile(join(folder, name), pdfOf(paper));
  expect(await nightdesk(folder, "--server", desk.stack.url, "import", ".", "--no-extract")).toMatchObject({
    status: 0,
  });
  await open("topics/new");
  await tab.getByLabel("Search your papers").fill("handtuecher");
  await tab.getByRole("button", { name: "Search" }).click();
  await tab.getByRole("button", { name: /^Choose/ }).click();
  expect(await seriousFindings(tab)).toEqual([]);
  await desk.call("switch_off", { name: "researcher" });
  await tab.getByLabel("Topic", { exact: true }).fill("A topic of our own");
  await tab.getByRole("button", { name: "Start on it" }).click();
  await tab.getByText("Being researched").waitFor();
  const [named] = await desk.list("assignment_list");
  expect((await desk.call("assignment_show", { id: named.id })).papers).toHaveLength(1);
  await desk.call("assignment_drop", { id: named.id });
  await desk.call("switch_on", { name: "researcher" });
  await desk.run("planner");

  async function atGate(kind: string, look: () => Promise<void>) {
    await desk.restart();
    expect((await desk.list("approval_list")).map((approval) => approval.kind)).toEqual([kind]);
    await open("topics");
    await tab.getByRole("table").getByRole("link").click();
    expect(await seriousFindings(tab)).toEqual([]);
    await tab.getByRole("link", { name: "Decide in the inbox" }).click();
    await look();
    expect(await desk.sql("select path from pages")).toEqual([]);
    await tab.getByRole("button", { name: /^Approve( and publish)?$/ }).click();
    await tab.getByRole("status").waitFor();
    await desk.drain();
  }
  const shown = () => tab.locator("main").innerText();
  await atGate("topic", async () => {
    for (const [title] of Object.values(PAPERS)) expect(await shown()).toContain(title);
  });
  await atGate("fact-check", async () => {
    async function evidenceOf(sentence: string) {
      await tab.keyboard.press("Escape");
      await tab.locator(".prose .sentence", { hasText: sentence }).last().click();
      return tab.getByRole("dialog").innerText();
    }
    expect(await tab.getByRole("dialog").count()).toBe(0);
    expect(await evidenceOf("2.5 hours")).toMatch(/Supported(?!.*translation).*page 2/s);
    expect(await evidenceOf("36")).toContain("Machine translation");
    expect(await seriousFindings(tab)).toEqual([]);
    await tab.keyboard.press("Escape");
    await tab.keyboard.press("Enter");
    expect(await tab.getByRole("dialog").innerText()).toContain("36 Haushalte");
    await tab.keyboard.press("Escape");
  });
  await atGate("image", async () => expect(await loadedImages()).toEqual([true]));
  await atGate("article", async () => expect(await shown()).toContain("no laundry advice"));

  const [{ id, slug, revision }] = await desk.list("article_list", { state: "live" });
  const { view } = await desk.call("article_show", { id });
  await desk.person("article_edit", {
    id,
    revision,
    text: view.editable.replace("still damp", "damp"),
    correction: "We cut a <b>word</b>.",
  });
  await desk.drain();

  await tab.goto(`${desk.stack.siteUrl}/articles/${slug}/`);
  expect(await loadedImages()).toEqual([true]);
  expect(await tab.locator("script:not([type='application/ld+json'])").getAttribute("src")).toBe("/scripts/quotes.js");
  expect(await shown()).toMatch(
    /Please note\s+This is no laundry advice.*Corrections\s+February 2, 2027 We cut a <b>word<\/b>/s,
  );
  expect(await shown()).not.toContain("news desk");
  const markersBefore = view.editable.split("\n---\n")[1].split("2.5 hours")[0].split("[@").length - 1;
  await tab.locator(".prose .citation").nth(markersBefore).click();
  expect(await tab.getByRole("dialog").innerText()).toMatch(
    /^Towels on the rail were dry after 2.5 hours on average. page 2/,
  );
  expect(await seriousFindings(tab)).toEqual([]);
  await tab.setViewportSize({ width: 390, height: 844 });
  await tab.keyboard.press("Escape");
  expect([await tab.getByRole("dialog").count(), await scrollsSideways(tab)]).toEqual([0, false]);
});
