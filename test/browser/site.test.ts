import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { writeArticle } from "../../core/editorial/format/article-file.ts";
import { sampleArticle } from "../../core/editorial/format/sample-article.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { HOME, linkOf, OPEN_WINDOWS, SITE } from "../interviews/support.ts";
import { addOrganisations, changeSettings, pathOf, release } from "../site/support.ts";
import { openBrowser, openTab, SCREENS, scrollsSideways, seriousFindings } from "../support/browser.ts";
import { MORNING } from "../support/desk.ts";
import { openMailDesk } from "../support/mail.ts";
import { sampleStudy } from "./sample-study.ts";

const desk = await openMailDesk({ sample: true, at: MORNING, settings: OPEN_WINDOWS });
const browser = await openBrowser();
const site = { url: desk.stack.siteUrl };
const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 8"><rect width="160" height="8" fill="#1a5fb4"/></svg>';
let article: { path: string; title: string };
let profile: string;

function queue(path: string, kind: string, content: string) {
  const columns = "owner_id, path, kind, subject, revision, change, takedown, state, not_before, content";
  return desk.sql(
    `insert into pages (${columns}) values ('main', ?1, ?2, ?1, 1, ?1, 0, 'queued', 0, ?3)`,
    path,
    kind,
    content,
  );
}

beforeAll(async () => {
  await desk.run("content-engine");
  const [{ slug, title }] = await desk.list("article_list");
  article = { path: `/articles/${slug}/`, title };
  const [bakery] = await addOrganisations(desk);
  await desk.person("profile_publish");
  profile = await pathOf(desk, bakery);
  const talk = { slug: "talk", title: "A sample interview", desk: "interviews", published: "2027-01-30" };
  await queue("/articles/talk/", "article", writeArticle(sampleArticle(talk, "## When do you open?\n\n“At six.” [1]")));
  await queue("/articles/rails/", "article", sampleStudy("rails", "en"));
  await queue("/articles/stangen/", "article", sampleStudy("stangen", "de-CH"));
  const report = {
    day: "2027-02-01",
    title: "A sample report",
    markdown: "# Done\n\nSee [1] and [this](/articles/gone/).",
  };
  await queue("/agent-activity/2027-02-01/", "report", JSON.stringify(report));
  const body =
    "---\nmenu: header\ndescription: Who makes this sample.\n---\n# About us\n\nWe are a sample.\n\n![A pattern](team.png)\n";
  await desk.person("page_image", {
    file: await desk.client(true).uploadBytes("team.png", new Blob([drawCover("team")])),
  });
  await desk.person("document_save", { changes: [{ path: "pages/about.md", body }] });
  await release(desk);
});

afterAll(async () => {
  await browser.close();
  await desk.close();
});

/** Set SCREENSHOTS to a folder to get a picture of each page. */
async function look(page: Page, name: string) {
  expect([name, await seriousFindings(page), await scrollsSideways(page)]).toEqual([name, [], false]);
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
}

async function inspect(language: string, screen: keyof typeof SCREENS, scheme: "light" | "dark", paths: string[]) {
  const page = await openTab(browser, screen, scheme);
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  for (const path of paths) {
    await page.goto(site.url + path);
    expect([path, await page.getAttribute("html", "lang")]).toEqual([path, language]);
    await look(page, `${language}-${screen}${path.replace(/\W/g, "-")}`);
  }
  expect(errors).toEqual([]);
  await page.close();
}

async function brokenLinks() {
  const paths = new Set(["/"]);
  const broken: string[] = [];
  for (const path of paths) {
    const response = await desk.visit(path);
    if (response.status !== 200) broken.push(path);
    for (const [, link] of (await response.text()).matchAll(/ (?:href|src)="(\/[^"#?]*)/g)) paths.add(link);
  }
  expect(paths.size).toBeGreaterThan(25);
  return broken;
}

const mainPages = () => ["/", article.path, "/directory/", profile, "/system/", "/about/"];
const otherPages = ["/propose/", "/search/?q=bread", "/system/changelog/", "/system/constitution/", "/agent-activity/"];

test("in English, pages are accessible, fit the screen and have no broken link", async () => {
  await inspect("en", "desktop", "light", mainPages());
  await inspect("en", "phone", "dark", [...otherPages, "/articles/talk/", "/articles/rails/"]);
  expect(await brokenLinks()).toEqual([]);
  expect((await desk.visit("/imprint/")).status).toBe(404);
  expect(await (await desk.visit("/sitemap.xml")).text()).not.toContain("imprint");
});

test("without script an article is readable and light, and a proposal can be sent", async () => {
  const page = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  const sizes: Promise<number>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() !== "image") sizes.push(response.body().then(({ length }) => length));
  });
  await page.goto(site.url + article.path);
  expect(await page.textContent("h1")).toBe(article.title);
  expect((await page.innerText(".prose")).length).toBeGreaterThan(300);
  expect(await page.locator(".related article").count()).toBeGreaterThan(0);
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  console.log(`An article takes ${bytes} bytes before images.`);
  expect(bytes).toBeLessThan(50_000);
  page.removeAllListeners("response");

  await page.click("text=Report a mistake");
  await page.getByLabel("Your proposal").fill("Please write about night buses.");
  await page.getByRole("button", { name: "Send" }).click();
  await page.locator("main", { hasText: "Your proposal has arrived" }).waitFor();
  expect(page.url()).toBe(`${site.url}/propose/sent/`);
  expect(await desk.list("proposal_list")).toMatchObject([{ text: "Please write about night buses." }]);
});

test("a sentence opens its whole quote with translation and working, a term its entry, and the contents a heading", async () => {
  const page = await openTab(browser, "phone");
  await page.goto(`${site.url}/articles/rails/`);
  const opened = page.getByRole("dialog");
  await page.locator(".citation.again").first().click();
  expect(await opened.locator("q[lang=de]").innerText()).toMatch(/^Im Mittel waren .* erst nach 6,2\.$/);
  expect(await opened.innerText()).toMatch(/Machine translation\s+On average.*Rounded\s+3\.1 h ≈ 3 h/s);
  await look(page, "quote");
  await opened.locator(".from a").first().click();
  expect([await opened.count(), await page.locator("li:target").count()]).toEqual([0, 1]);
  await page.getByRole("button", { name: "randomised trial" }).click();
  expect(await opened.innerText()).toMatch(/Glossary\s+Randomised trial: A study/i);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "What went wrong" }).click();
  expect(await page.locator("h2:target").innerText()).toBe("What went wrong");
});

test("search, the directory's filters and the live figures work under the site's content policy", async () => {
  const page = await openTab(browser, "desktop");
  await page.goto(`${site.url}/search/`);
  await page.getByRole("searchbox").fill("cargo bike");
  await page.locator("#found mark").first().waitFor();
  expect(await page.locator("#found a").first().innerText()).toBe("Müller Velo");
  await page.getByRole("searchbox").fill("Mueller zuerich");
  await page.reload();
  expect(await page.locator("#found a").first().innerText()).toBe("Müller Velo");
  expect(await page.locator("#found mark").allInnerTexts()).toContainEqual(expect.stringContaining("Zürich"));
  await page.goto(`${site.url}/directory/?words=zuerich&city=Nowhere`);
  await page.getByText("Results: 1").waitFor();

  await page.goto(`${site.url}/directory/`);
  await page.getByLabel("Place").selectOption("Bern");
  await page.getByText("Results: 2").waitFor();
  await page.getByRole("searchbox").fill("FLOUR");
  await page.getByText("Results: 1").waitFor();
  expect(await page.locator("main li:visible a").allInnerTexts()).toEqual(["Sample Bakery"]);

  await page.click("main li:visible a");
  await page.goBack();
  await page.reload();
  await page.getByText("Results: 1").waitFor();
  expect(new URL(page.url()).search).toBe("?words=FLOUR&city=Bern");
  await page.click("main li:visible a");
  await page.click("text=Ask for a correction or removal");
  await expect.poll(() => page.inputValue("[name=url]"), { timeout: 30_000 }).toBe(profile);

  await desk.moveClock({ minutes: 1 });
  await page.goto(`${site.url}/system/`);
  await page.locator("[data-span=total][data-figure=proposalsReceived]", { hasText: "1" }).waitFor();
});

test("a form that was loaded before proposals were turned off is answered on the site, with the reader's text", async () => {
  const page = await openTab(browser, "phone");
  await page.goto(`${site.url}/propose/`);
  await page.getByLabel("Your proposal").fill("Please write about <b>trams</b>.");
  await changeSettings(desk, () => ({ proposals: { enabled: false } }));
  await release(desk);
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByLabel("Your text, to copy").waitFor();
  expect(page.url()).toBe(`${site.url}/propose/closed/`);
  expect(await page.getByLabel("Your text, to copy").inputValue()).toBe("Please write about <b>trams</b>.");
  await look(page, "proposal-closed");
  await changeSettings(desk, () => ({ proposals: { enabled: true } }));
});

test("the cockpit shows an own page and its image, and leads to the local site", async () => {
  const page = await openTab(browser, "desktop");
  await page.goto(`${desk.stack.url}/cockpit/main/documents/show?path=pages/team.png`);
  await look(page, "page-image");
  await page.goto(`${desk.stack.url}/cockpit/main/documents`);
  await look(page, "documents");
  await page.getByRole("link", { name: "about.md" }).click();
  await page.getByRole("link", { name: "View on the site" }).click();
  await page.waitForURL(`${site.url}/about/`);
  await expect.poll(() => page.locator(".prose img").evaluate((image: any) => image.naturalWidth)).toBeGreaterThan(0);
});

test("an operator starts an interview and pastes its answers, and the person confirms on a phone", async () => {
  const ada = "ada@bakery.example";
  desk.outside.web.set(SITE, HOME);
  await desk.addContact(ada, { name: "Sample Oven", website: SITE });
  const cockpit = await openTab(browser, "desktop");
  const board = `${desk.stack.url}/cockpit/main/interviews`;
  await cockpit.goto(board);
  await cockpit.getByText("Start an interview…").click();
  await cockpit.getByLabel("Email").fill(ada);
  await cockpit.locator("[name$=questions]").fill("1");
  await look(cockpit, "interview-start");
  await cockpit.getByRole("button", { name: "Start it" }).click();
  await cockpit.getByRole("heading", { name: "Sample Oven" }).waitFor();
  await desk.drain();
  await cockpit.reload();
  await cockpit.getByText("Paste answers…").click();
  await cockpit.locator("textarea:visible").fill("1. We <b>feed</b> it twice a day.");
  await look(cockpit, "interview-answers");
  await cockpit.getByRole("button", { name: "Write the text" }).click();
  await cockpit.getByText("The text is being written.").waitFor();
  await desk.drain();
  await cockpit.goto(board);
  expect(await cockpit.locator(".board li").innerText()).toContain("Waits for their confirmation");

  const phone = await openTab(browser, "phone");
  await phone.goto(desk.stack.url + linkOf(desk, ada));
  expect(await phone.locator("article").innerText()).toContain("We <b>feed</b> it");
  await look(phone, "interview-review");
  await phone.getByRole("button", { name: "Confirm and publish" }).click();
  await phone.getByText("the text is confirmed").waitFor();
});

test("in German and with a theme, likewise", async () => {
  const theme = {
    name: "Beispielblatt",
    tagline: "Ein Muster",
    imprint: "Muster AG\nMusterweg 1, Musterdorf",
    logo: LOGO,
    colours: { accent: "#1a5fb4" },
    css: ".name { color: navy }",
  };
  await changeSettings(desk, (settings) => ({ language: "de-CH", site: { ...settings.site, ...theme } }));
  await release(desk);
  await inspect("de-CH", "phone", "light", mainPages());
  await inspect("de-CH", "desktop", "light", ["/propose/", "/imprint/", "/articles/stangen/"]);
  expect(await brokenLinks()).toEqual([]);
  expect(await (await desk.visit("/theme.css")).text()).toMatch(/--accent: #1a5fb4[\s\S]*navy/);
  expect(await (await desk.visit("/badge.svg")).text()).toMatch(/Eingetragen bei[\s\S]*Beispielblatt/);
  expect(await (await desk.visit("/system/")).text()).toContain("Alle 30 Minuten");
});
