import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, chromium, type Page } from "playwright-core";

export const SCREENS = { phone: { width: 390, height: 844 }, desktop: { width: 1280, height: 860 } };

const folders = (process.env.PATH ?? "").split(delimiter);

/** The Chromium or Chrome that is on PATH. */
const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find(existsSync);

/** Close it yourself. */
export function openBrowser(): Promise<Browser> {
  if (!CHROMIUM) throw new Error("The browser tests need chromium or google-chrome on PATH.");
  return chromium.launch({ executablePath: CHROMIUM });
}

/** A tab with cookies of its own. */
export async function openTab(
  browser: Browser,
  screen: keyof typeof SCREENS,
  colorScheme: "light" | "dark" = "light",
): Promise<Page> {
  const context = await browser.newContext({ viewport: SCREENS[screen], colorScheme });
  context.setDefaultTimeout(30_000);
  return context.newPage();
}

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Left to itself the builder sends each page all of axe twice, unminified, and opens a second tab for it. */
export async function axeOn(page: Page): Promise<AxeBuilder> {
  await page.evaluate(AXE);
  return new AxeBuilder({ page, axeSource: ";" }).setLegacyMode();
}

/** What axe finds serious or critical on the page, a line for each element. */
export async function seriousFindings(page: Page): Promise<string[]> {
  const { violations } = await (await axeOn(page))
    .options({ resultTypes: ["violations"], preload: false, rules: { "target-size": { enabled: true } } })
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()}: ${id}: ${html.slice(0, 160)}`));
}

export function scrollsSideways(page: Page): Promise<boolean> {
  return page.evaluate("document.documentElement.scrollWidth > innerWidth");
}
