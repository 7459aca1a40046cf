import { AxeBuilder } from "@axe-core/playwright";
import { afterAll, beforeAll, expect, test } from "vitest";
import { article, site, startBuilder } from "../site/builder.ts";
import { openBrowser } from "../support/browser.ts";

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
    expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  }
});
