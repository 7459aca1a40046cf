import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { listen } from "../../local/edge.ts";
import { article, site, startBuilder } from "../site/builder.ts";
import { axeOn, openBrowser } from "../support/browser.ts";

const { pages, build } = await startBuilder();
const browser = await openBrowser();
afterAll(() => browser.close());

beforeAll(async () => {
  const title = '</script><script>x()</script> & "Co"';
  const body = `## Hours\n\nOpen [1], [as before](/articles/old-1/).\n\n| ${"Wide | ".repeat(20)}\n|${"-|".repeat(20)}`;
  const old = Array.from({ length: 40 }, (_, index) => article(`old-${index}`));
  pages.createProject("live");
  pages.createProject("trial");
  await build("live", {}, [article("new", { title, published: "2027-03-01T23:30:00Z" }, body), ...old]);
  await build("trial", { site: { ...site, language: "de-CH", rehearsal: true } }, [article("neu")]);
});

test.each(["light", "dark"])("pages are accessible, light and fit 320 pixels, %s", async (colorScheme) => {
  const page = await (await browser.newContext({ colorScheme, viewport: { width: 320, height: 700 } })).newPage();
  for (const [project, path] of [
    ["live", "/"],
    ["live", "/articles/new/"],
    ["trial", "/category/empty/"],
  ]) {
    await page.route("**/*", async (route) => {
      const response = await pages.serve(project, new Request(route.request().url()));
      const { status, headers } = response;
      await route.fulfill({ status, headers: Object.fromEntries(headers), body: await response.text() });
    });
    const response = await page.goto(`http://127.0.0.1${path}`);
    expect(response.status()).toBe(200);
    expect((await response.body()).length).toBeLessThan(50_000);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
    expect((await (await axeOn(page)).analyze()).violations).toEqual([]);
  }
});

test("the search finds pages in every part of its index, also after a takedown has moved it", async () => {
  const words = (n: number) => (n % 99 === 0 ? "A zeppelin" : "A bus");
  const all = Array.from({ length: 100 }, (_, n) => article(`a-${n}`, {}, `${words(n)} came [1].`));
  pages.createProject("parts");
  await build("parts", { lastTakedown: "r9_0" }, all);
  const server = await listen(0, (request) => pages.serve("parts", request));
  onTestFinished(() => server.close());
  expect(await (await fetch(`${server.url}/search/parts.json`)).json()).toHaveLength(2);

  const page = await (await browser.newContext()).newPage();
  await page.goto(`${server.url}/search/?q=zeppelin`);
  await page.locator("#found a").first().waitFor();
  const found = await page
    .locator("#found a")
    .evaluateAll((links) => links.map((link) => `${link.getAttribute("href")}`));
  expect(found.sort()).toEqual(["/articles/a-0/", "/articles/a-99/"]);
});
